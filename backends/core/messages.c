// A struct that a program sends to itself, as its rule describes it: a list of integers, each at
// its natural alignment. Data of any other length is plain bytes.
#include "benign.h"

struct message {
    struct iso_benign fields; // the size of each, or 0 for a word
    const struct iso_abi *own, *theirs;
};

static bool find_message(const struct iso_thread *thread, struct message *message) {
    const struct iso_variant *variant = iso_variant(thread);
    *message = (struct message){.own = variant->abi, .theirs = thread->leader_abi};
    for (size_t i = 0; iso_policy_benign(variant->policy, &thread->rule, i, &message->fields); i++)
        if (message->fields.kind == ISO_BENIGN_MESSAGE)
            return true;
    return false;
}

// Moves `offset` to a field, and returns its size.
static size_t seek(const struct message *message, const struct iso_abi *abi, size_t index,
                   size_t *offset) {
    size_t size = message->fields.data[index] ? message->fields.data[index] : abi->word_size;
    *offset = (*offset + size - 1) / size * size;
    return size;
}

static size_t size_on(const struct message *message, const struct iso_abi *abi) {
    size_t end = 0, widest = 1;
    for (size_t i = 0; i < message->fields.size; i++) {
        size_t size = seek(message, abi, i, &end);
        end += size;
        widest = size > widest ? size : widest;
    }
    return (end + widest - 1) / widest * widest;
}

static uint64_t load(const struct message *message, const struct iso_abi *abi, const uint8_t *data,
                     size_t index, size_t *offset) {
    size_t size = seek(message, abi, index, offset);
    uint64_t value = iso_load(&(struct iso_call){.abi = abi}, data + *offset, size);
    *offset += size;
    return iso_extend_sign(value, size);
}

bool iso_is_same_message(struct iso_thread *thread, const struct iso_item *own,
                         const struct iso_item *theirs) {
    struct message message;
    if (!find_message(thread, &message) || own->size != size_on(&message, message.own) ||
        theirs->size != size_on(&message, message.theirs))
        return false;
    for (size_t i = 0, here = 0, there = 0; i < message.fields.size; i++)
        if (load(&message, message.own, own->data, i, &here) !=
            load(&message, message.theirs, theirs->data, i, &there))
            return false;
    thread->is_message = true;
    return true;
}

int64_t iso_message_result(struct iso_thread *thread, int64_t result) {
    struct message message;
    unsigned argument = 0;
    if (!find_message(thread, &message) || result != (int64_t)size_on(&message, message.theirs)) {
        thread->is_message = false;
        return result;
    }
    // What is sent has been compared as a message or as bytes. What is received is told by its
    // size.
    thread->is_message |= !iso_find_stream(thread->call.form->operation, &argument);
    return thread->is_message ? (int64_t)size_on(&message, message.own) : result;
}

void iso_convert_message(struct iso_thread *thread, struct iso_item *item) {
    struct message message;
    const struct iso_operation *operation = iso_operation(thread);
    if (!thread->is_message || item->argument >= operation->count ||
        !operation->arguments[item->argument].is_data || !find_message(thread, &message) ||
        item->size != size_on(&message, message.theirs))
        return;
    uint8_t *converted = thread->scratch.canonical;
    size_t here = 0, there = 0;
    __builtin_memset(converted, 0, size_on(&message, message.own));
    for (size_t i = 0; i < message.fields.size; i++) {
        uint64_t value = load(&message, message.theirs, item->data, i, &there);
        size_t size = seek(&message, message.own, i, &here);
        iso_store_signed(&thread->call, converted + here, size, value);
        here += size;
    }
    item->data = converted;
    item->size = (uint32_t)size_on(&message, message.own);
}
