// Byte buffers, streamed in chunks so that their size needs no memory.
#include "../marshal.h"

// A position in one buffer, or in the buffers of an iovec array taken as one.
struct cursor {
    uint64_t address, length; // the rest of the current buffer
    uint64_t vector, count;   // the rest of the array
    bool is_fault;
};

#define IN_BUFFER(start, size) (&(struct cursor){.address = (start), .length = (size)})
#define IN_IOVEC(start, size)                                                                      \
    (&(struct cursor){.vector = (start), .count = iso_up_to(size, ISO_UIO_MAXIOV)})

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

static void put_bytes(struct iso_call *call, struct cursor *cursor, uint64_t limit) {
    uint8_t *chunk = call->scratch->canonical;
    struct iso_item item = {.type = ISO_TYPE_BYTES, .data = chunk};
    do {
        size_t room = iso_min(limit, ISO_CHUNK);
        for (item.size = 0; item.size < room && has_more(call, cursor);) {
            size_t wanted = iso_min(room - item.size, cursor->length);
            size_t moved =
                call->memory->read(call->memory, cursor->address, chunk + item.size, wanted);
            item.size += advance(cursor, wanted, moved);
        }
        limit -= item.size;
        item.is_last = limit == 0 || !has_more(call, cursor);
        item.is_fault = cursor->is_fault;
    } while (iso_put_item(call, item));
}

// Returns how many bytes came, and whether the sender met a fault after them.
static uint64_t get_bytes(struct iso_call *call, struct cursor *cursor, bool *is_cut_short) {
    struct iso_item item = {0};
    uint64_t total = 0;
    while (!item.is_last && iso_get_item(call, ISO_TYPE_BYTES, &item)) {
        for (size_t done = 0; done < item.size && has_more(call, cursor);) {
            size_t wanted = iso_min(item.size - done, cursor->length);
            size_t moved =
                call->memory->write(call->memory, cursor->address, item.data + done, wanted);
            done += advance(cursor, wanted, moved);
        }
        if (cursor->is_fault)
            iso_fail(call, ISO_FAULT);
        total += item.size;
    }
    *is_cut_short = item.is_fault;
    return total;
}

static uint64_t total_length(struct iso_call *call, struct cursor cursor, uint64_t limit) {
    uint64_t total = 0;
    for (; total < limit && has_more(call, &cursor); cursor.length = 0)
        total += iso_min(cursor.length, limit - total);
    return total;
}

// The variant will believe that it has the result's bytes, as far as it has room for them.
static void transfer_output(struct iso_call *call, struct cursor *cursor, uint64_t length) {
    if (call->phase == ISO_COLLECTING) {
        put_bytes(call, cursor, length);
        return;
    }
    uint64_t expected = total_length(call, *cursor, length);
    bool is_cut_short = false;
    uint64_t total = get_bytes(call, cursor, &is_cut_short);
    if (total > expected || (total < expected && !is_cut_short))
        iso_fail(call, ISO_TOO_BIG);
}

void iso_put_bytes(struct iso_call *call, uint64_t address, uint64_t length) {
    if (call->status == ISO_OK)
        put_bytes(call, IN_BUFFER(address, length), ISO_MAX_TRANSFER);
}

uint64_t iso_get_bytes(struct iso_call *call, uint64_t address, uint64_t room) {
    bool is_cut_short = false;
    return get_bytes(call, IN_BUFFER(address, room), &is_cut_short);
}

void iso_in_bytes(struct iso_call *call, unsigned argument, uint64_t length) {
    if (iso_begin(call, argument))
        iso_put_bytes(call, call->natives[argument], length);
}

void iso_in_iovec(struct iso_call *call, unsigned argument, uint64_t count) {
    if (iso_begin(call, argument))
        put_bytes(call, IN_IOVEC(call->natives[argument], count), ISO_MAX_TRANSFER);
}

void iso_out_bytes(struct iso_call *call, unsigned argument, uint64_t length) {
    if (iso_begin(call, argument))
        transfer_output(call, IN_BUFFER(call->natives[argument], length), length);
}

void iso_out_iovec(struct iso_call *call, unsigned argument, uint64_t count, uint64_t length) {
    if (iso_begin(call, argument))
        transfer_output(call, IN_IOVEC(call->natives[argument], count), length);
}
