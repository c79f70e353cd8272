// Strings, and arrays of pointers to them.
#include "../marshal.h"

enum {
    SMALLEST_PAGE = 4096,
};

size_t iso_read_text(struct iso_memory *memory, uint64_t address, char *to, size_t limit,
                     bool *is_fault) {
    size_t length = 0;
    *is_fault = false;
    // A page at a time: the next one need not be mapped.
    while (length < limit && !*is_fault) {
        uint64_t next = address + length;
        size_t wanted = iso_min(limit - length, SMALLEST_PAGE - (next % SMALLEST_PAGE));
        size_t moved = memory->read(memory, next, to + length, wanted);
        for (size_t end = length + moved; length < end; length++)
            if (to[length] == '\0')
                return length;
        *is_fault = moved < wanted;
    }
    return length;
}

void iso_in_text(struct iso_call *call, unsigned argument, uint64_t limit) {
    if (!iso_begin(call, argument))
        return;
    uint8_t *text = call->scratch->canonical;
    struct iso_item item = {.type = ISO_TYPE_BYTES, .data = text};
    uint64_t done = 0;
    do {
        item.size = iso_read_text(call->memory, call->natives[argument] + done, (char *)text,
                                  iso_min(limit - done, ISO_CHUNK), &item.is_fault);
        done += item.size;
        item.is_last = item.size < ISO_CHUNK || done == limit;
    } while (iso_put_item(call, item));
}

// Returns the next pointer of an array, or 0 at its end.
static uint64_t next_string(struct iso_call *call, uint64_t *array, bool *is_fault) {
    uint8_t pointer[sizeof(uint64_t)];
    size_t word = call->abi->word_size;
    *is_fault = call->memory->read(call->memory, *array, pointer, word) != word;
    *array += word;
    return *is_fault ? 0 : iso_load(call, pointer, word);
}

// The strings one after the other, each with its terminator.
void iso_in_strings(struct iso_call *call, unsigned argument) {
    if (!iso_begin(call, argument))
        return;
    uint8_t *chunk = call->scratch->canonical;
    struct iso_item item = {.type = ISO_TYPE_BYTES, .data = chunk};
    uint64_t array = call->natives[argument], total = 0;
    uint64_t string = array ? next_string(call, &array, &item.is_fault) : 0;
    do {
        for (item.size = 0; string && item.size < ISO_CHUNK && !item.is_fault;) {
            size_t room = ISO_CHUNK - item.size;
            size_t length = iso_read_text(call->memory, string, (char *)chunk + item.size, room,
                                          &item.is_fault);
            bool has_ended = length < room && !item.is_fault;
            item.size += length + has_ended;
            string = has_ended ? next_string(call, &array, &item.is_fault) : string + length;
        }
        total += item.size;
        item.is_last = !string || total > ISO_MAX_TRANSFER;
    } while (iso_put_item(call, item));
}
