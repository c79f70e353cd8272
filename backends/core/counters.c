// Text in which the number after a declared label may differ, even in how many digits it has.
#include "benign.h"

enum {
    MAX_DIGITS = 20, // of a 64-bit number
};

static bool follows_label(const struct iso_thread *thread, const struct iso_item *item, size_t at) {
    struct iso_benign label;
    for (size_t i = 0; iso_policy_benign(iso_variant(thread)->policy, &thread->rule, i, &label);
         i++)
        if (label.kind == ISO_BENIGN_COUNTER && label.size <= at &&
            __builtin_memcmp(item->data + at - label.size, label.data, label.size) == 0)
            return true;
    return false;
}

static size_t count_digits(const struct iso_item *item, size_t at) {
    size_t count = 0;
    while (count < MAX_DIGITS && at + count < item->size && item->data[at + count] >= '0' &&
           item->data[at + count] <= '9')
        count++;
    return count;
}

bool iso_differ_in_counters(const struct iso_thread *thread, const struct iso_item *own,
                            const struct iso_item *theirs) {
    if (!iso_rule_has(thread, ISO_BENIGN_COUNTER) ||
        !iso_operation(thread)->arguments[own->argument].is_data)
        return false;
    size_t here = 0, there = 0;
    while (here < own->size && there < theirs->size && own->data[here] == theirs->data[there]) {
        size_t own_digits = count_digits(own, ++here), their_digits = count_digits(theirs, ++there);
        if (own_digits && their_digits && follows_label(thread, own, here)) {
            here += own_digits;
            there += their_digits;
        }
    }
    return here == own->size && there == theirs->size;
}

int64_t iso_counters_result(const struct iso_thread *thread, int64_t result) {
    unsigned data = 0;
    if (!iso_rule_has(thread, ISO_BENIGN_COUNTER) ||
        !iso_find_stream(thread->call.form->operation, &data))
        return result;
    unsigned length = iso_operation(thread)->arguments[data].length;
    bool is_whole = result > 0 && length < ISO_MAX_ARGUMENTS &&
                    (uint64_t)result == thread->theirs.values[length];
    return is_whole ? (int64_t)thread->call.values[length] : result;
}
