// Strings and byte buffers, streamed in chunks so that their size needs no memory.
#include "../marshal.h"

enum {
    SMALLEST_PAGE = 4096,
    MAX_TRANSFER = INT32_MAX, // no syscall moves more; see read(2)
};

// A position in one buffer, or in the buffers of an iovec array taken as one.
struct cursor {
    uint64_t address, length; // the rest of the current buffer
    uint64_t vector, count;   // the rest of the array
    bool is_fault;
};

static struct cursor in_buffer(const struct iso_call *call, unsigned argument, uint64_t length) {
    return (struct cursor){.address = call->natives[argument], .length = length};
}

static struct cursor in_iovec(const struct iso_call *call, unsigned argument, uint64_t count) {
    // The kernel refuses a longer array without looking at it.
    return (struct cursor){.vector = call->natives[argument],
                           .count = count <= ISO_UIO_MAXIOV ? count : 0};
}

static bool has_more(struct iso_call *call, struct cursor *cursor) {
    size_t word = call->abi->word_size;
    while (cursor->length == 0 && cursor->count > 0 && !cursor->is_fault) {
        uint8_t iovec[2 * sizeof(uint64_t)] = {0};
        cursor->is_fault =
            call->memory->read(call->memory, cursor->vector, iovec, 2 * word) != 2 * word;
        cursor->address = iso_load(call, iovec, word);
        cursor->length = iso_load(call, iovec + word, word);
        cursor->vector += 2 * word;
        cursor->count--;
    }
    return cursor->length > 0 && !cursor->is_fault;
}

static size_t advance(struct cursor *cursor, size_t wanted, size_t moved) {
    cursor->address += moved;
    cursor->length -= moved;
    cursor->is_fault = moved < wanted;
    return moved;
}

static void put_bytes(struct iso_call *call, struct cursor cursor, uint64_t limit) {
    uint8_t *chunk = call->scratch->canonical;
    struct iso_item item = {.type = ISO_TYPE_BYTES, .data = chunk};
    do {
        size_t room = iso_min(limit, ISO_CHUNK);
        for (item.size = 0; item.size < room && has_more(call, &cursor);) {
            size_t wanted = iso_min(room - item.size, cursor.length);
            size_t moved =
                call->memory->read(call->memory, cursor.address, chunk + item.size, wanted);
            item.size += advance(&cursor, wanted, moved);
        }
        limit -= item.size;
        item.is_last = limit == 0 || !has_more(call, &cursor);
        item.is_fault = cursor.is_fault;
    } while (iso_put_item(call, item));
}

static void get_bytes(struct iso_call *call, struct cursor cursor) {
    struct iso_item item = {0};
    while (!item.is_last && iso_get_item(call, ISO_TYPE_BYTES, &item)) {
        size_t done = 0;
        while (done < item.size && has_more(call, &cursor)) {
            size_t wanted = iso_min(item.size - done, cursor.length);
            size_t moved =
                call->memory->write(call->memory, cursor.address, item.data + done, wanted);
            done += advance(&cursor, wanted, moved);
        }
        if (done < item.size)
            iso_fail(call, cursor.is_fault ? ISO_FAULT : ISO_TOO_BIG);
    }
}

static void transfer_output(struct iso_call *call, struct cursor cursor, uint64_t length) {
    if (call->phase == ISO_COLLECTING)
        put_bytes(call, cursor, length);
    else
        get_bytes(call, cursor);
}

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

void iso_in_text(struct iso_call *call, unsigned argument) {
    if (!iso_begin(call, argument))
        return;
    uint8_t *text = call->scratch->canonical;
    struct iso_item item = {.type = ISO_TYPE_BYTES, .is_last = true, .data = text};
    item.size = iso_read_text(call->memory, call->natives[argument], (char *)text, ISO_PATH_MAX,
                              &item.is_fault);
    iso_put_item(call, item);
}

void iso_in_empty_text(struct iso_call *call, unsigned argument) {
    iso_in_bytes(call, argument, 0);
}

void iso_in_bytes(struct iso_call *call, unsigned argument, uint64_t length) {
    if (iso_begin(call, argument))
        put_bytes(call, in_buffer(call, argument, length), MAX_TRANSFER);
}

void iso_in_iovec(struct iso_call *call, unsigned argument, uint64_t count) {
    if (iso_begin(call, argument))
        put_bytes(call, in_iovec(call, argument, count), MAX_TRANSFER);
}

void iso_out_bytes(struct iso_call *call, unsigned argument, uint64_t length) {
    if (iso_begin(call, argument))
        transfer_output(call, in_buffer(call, argument, length), length);
}

void iso_out_iovec(struct iso_call *call, unsigned argument, uint64_t count) {
    if (iso_begin(call, argument))
        transfer_output(call, in_iovec(call, argument, count), (uint64_t)call->result);
}
