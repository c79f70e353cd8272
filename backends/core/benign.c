// Texts that stand for each other, temporary names, and rounded times.
#include "benign.h"

enum {
    NANOSECONDS_PER_MILLISECOND = 1000000,
    NAME_LENGTH = 6,     // names are remembered in pieces of this length
    MAX_NAMES = 1 << 16, // in each of two generations
};

static bool has_at(const struct iso_item *item, size_t at, const uint8_t *text, size_t length) {
    return at + length <= item->size && __builtin_memcmp(item->data + at, text, length) == 0;
}

// Returns the end of a pair of texts that covers a difference, or 0.
static size_t cover_by_text(const struct iso_thread *thread, const struct iso_item *own,
                            const struct iso_item *theirs, size_t at) {
    struct iso_benign benign;
    for (size_t i = 0; iso_policy_benign(iso_variant(thread)->policy, &thread->rule, i, &benign);
         i++) {
        size_t length = benign.size / 2;
        const uint8_t *first = benign.data, *second = first + length;
        for (size_t back = 0; benign.kind == ISO_BENIGN_TEXTS && back < length && back <= at;
             back++) {
            size_t start = at - back;
            if ((has_at(own, start, first, length) && has_at(theirs, start, second, length)) ||
                (has_at(own, start, second, length) && has_at(theirs, start, first, length)))
                return start + length;
        }
    }
    return 0;
}

// Returns the end of a temporary name of the leader's that covers a difference, or 0.
static size_t cover_by_name(const struct iso_thread *thread, const struct iso_item *own,
                            const struct iso_item *theirs, size_t at) {
    const struct iso_table *names = iso_variant(thread)->temporary_names;
    for (size_t start = at - iso_min(at, NAME_LENGTH - 1); start <= at; start++) {
        if (start + NAME_LENGTH > own->size)
            break;
        uint64_t name = iso_get(own->data + start, NAME_LENGTH), winner = 0;
        if ((iso_table_get(&names[0], name, &winner) || iso_table_get(&names[1], name, &winner)) &&
            winner == iso_get(theirs->data + start, NAME_LENGTH))
            return start + NAME_LENGTH;
    }
    return 0;
}

// Whether two paths have the template at `start`, in their last component, and differ only there.
static bool fit_template(const struct iso_item *own, const struct iso_item *theirs, size_t start,
                         const struct iso_benign *template) {
    size_t differences = 0;
    for (size_t i = start; i < own->size; i++) {
        uint8_t ours = own->data[i], other = theirs->data[i];
        uint8_t wanted = i - start < template->size ? template->data[i - start] : ours;
        bool is_open = i - start < template->size && wanted == 'X';
        if (is_open ? !iso_is_alphanumeric(ours) || !iso_is_alphanumeric(other)
                    : ours != other || ours != wanted || ours == '/')
            return false;
        differences += ours != other;
    }
    // Two random names hardly ever differ in just one character, but a corrupted one often does.
    return differences > 1 && start + template->size <= own->size;
}

static bool remember_name(struct iso_thread *thread, const uint8_t *own, const uint8_t *theirs) {
    struct iso_table *names = iso_variant(thread)->temporary_names;
    if (names[0].count == MAX_NAMES) {
        iso_table_free(&names[1], iso_backend(thread));
        names[1] = names[0];
        names[0] = (struct iso_table){0};
    }
    return iso_table_set(&names[0], iso_backend(thread), iso_get(own, NAME_LENGTH),
                         iso_get(theirs, NAME_LENGTH));
}

// The leader's name wins: it replaces the variant's own, in its template and wherever that recurs.
static bool adopt_name(struct iso_thread *thread, const struct iso_item *own,
                       const struct iso_item *theirs, size_t start, size_t end) {
    for (size_t at = start; at + NAME_LENGTH <= end; at++)
        if (!remember_name(thread, own->data + at, theirs->data + at))
            return false;
    uint64_t address = thread->call.natives[own->argument] + start;
    return thread->memory->write(thread->memory, address, theirs->data + start, end - start) ==
           end - start;
}

static bool is_new_name(struct iso_thread *thread, const struct iso_item *own,
                        const struct iso_item *theirs, size_t at) {
    struct iso_benign template;
    for (size_t i = 0; iso_policy_benign(iso_variant(thread)->policy, &thread->rule, i, &template);
         i++)
        for (size_t back = 0;
             template.kind == ISO_BENIGN_TEMPORARY_NAME && back < template.size && back <= at;
             back++)
            if (fit_template(own, theirs, at - back, &template))
                return adopt_name(thread, own, theirs, at - back, at - back + template.size);
    return false;
}

static bool differ_in_rounding(const struct iso_item *own, const struct iso_item *theirs) {
    const struct iso_type *type = &iso_types[own->type];
    if (own->argument != theirs->argument || own->type != theirs->type || own->size != type->size ||
        theirs->size != type->size)
        return false;
    for (size_t i = 0; i < type->count; i++) {
        const struct iso_field *field = &type->fields[i];
        if (field->size > sizeof(uint64_t))
            return false;
        uint64_t ours = iso_get(own->data + field->offset, field->size);
        uint64_t other = iso_get(theirs->data + field->offset, field->size);
        uint64_t lower = iso_min(ours, other);
        if (ours != other &&
            ((ours ^ other) != 1 || lower == 0 || lower % NANOSECONDS_PER_MILLISECOND != 0))
            return false;
    }
    return true;
}

bool iso_is_benign(struct iso_thread *thread, const struct iso_item *own,
                   const struct iso_item *theirs) {
    if (own->type != ISO_TYPE_BYTES)
        return iso_rule_has(thread, ISO_BENIGN_ROUNDING) && differ_in_rounding(own, theirs);
    if (own->argument != theirs->argument || theirs->type != ISO_TYPE_BYTES ||
        own->is_last != theirs->is_last || own->is_fault || theirs->is_fault)
        return false;
    if (iso_is_same_message(thread, own, theirs) || iso_differ_in_counters(thread, own, theirs))
        return true;
    bool is_path = iso_operation(thread)->arguments[own->argument].kind == ISO_KIND_PATH;
    for (size_t at = 0; own->size == theirs->size;) {
        while (at < own->size && own->data[at] == theirs->data[at])
            at++;
        if (at == own->size)
            return true;
        size_t end = (is_path ? cover_by_name : cover_by_text)(thread, own, theirs, at);
        if (!end)
            return is_path && is_new_name(thread, own, theirs, at);
        at = end;
    }
    return false;
}
