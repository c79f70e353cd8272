// Bit sets. A variant keeps them in words; canonically, bit n is bit n % 8 of byte n / 8.
//
// Given a number of bits, the kernel moves whole words. Given a size, it moves just those bytes,
// even if they end inside a word. Such a part of a word is passed on as it is.
#include "../marshal.h"

static uint64_t in_whole_words(const struct iso_call *call, uint64_t bytes) {
    return iso_pieces(bytes, call->abi->word_size) * call->abi->word_size;
}

// Either way.
static void reorder(const struct iso_call *call, uint8_t *bytes, size_t size) {
    size_t word = call->abi->word_size;
    for (size_t at = 0; call->abi->big_endian && at + word <= size; at += word)
        iso_put(bytes + at, word, iso_load(call, bytes + at, word));
}

static void put_bits(struct iso_call *call, uint64_t address, uint64_t count, bool fills_words) {
    uint8_t *chunk = call->scratch->canonical;
    struct iso_item item = {.type = ISO_TYPE_BYTES, .data = chunk};
    uint64_t rest = address ? iso_min(iso_pieces(count, 8), ISO_MAX_TRANSFER) : 0;
    do {
        size_t size = iso_min(rest, ISO_CHUNK);
        size_t wanted = fills_words && call->abi->big_endian ? in_whole_words(call, size) : size;
        size_t moved = call->memory->read(call->memory, address, chunk, wanted);
        reorder(call, chunk, moved);
        address += size;
        rest -= size;
        item.size = iso_min(size, moved);
        item.is_fault = moved < wanted;
        item.is_last = rest == 0;
        if (item.is_last && !item.is_fault && size > 0 && count % 8 != 0)
            chunk[size - 1] &= (uint8_t)((1U << (count % 8)) - 1);
    } while (iso_put_item(call, item));
}

static void get_bits(struct iso_call *call, uint64_t address, uint64_t count, bool fills_words) {
    uint8_t *native = call->scratch->native;
    uint64_t room = address ? iso_pieces(count, 8) : 0;
    struct iso_item item = {0};
    while (!item.is_last && iso_get_item(call, ISO_TYPE_BYTES, &item)) {
        if (item.size > room) {
            iso_fail(call, ISO_TOO_BIG);
            return;
        }
        // Otherwise the last word could end beyond the set.
        if (!item.is_last && item.size != ISO_CHUNK) {
            iso_fail(call, ISO_MALFORMED);
            return;
        }
        size_t size = fills_words ? in_whole_words(call, item.size) : item.size;
        __builtin_memset(native, 0, size);
        __builtin_memcpy(native, item.data, item.size);
        reorder(call, native, size);
        iso_write(call, address, native, size);
        address += item.size;
        room -= item.size;
    }
}

void iso_in_bits(struct iso_call *call, unsigned argument, uint64_t count) {
    if (iso_begin(call, argument))
        put_bits(call, call->natives[argument], count, true);
}

void iso_in_sized_bits(struct iso_call *call, unsigned argument, uint64_t size) {
    if (iso_begin(call, argument))
        put_bits(call, call->natives[argument], 8 * size, false);
}

static void transfer_output(struct iso_call *call, unsigned argument, uint64_t count,
                            bool fills_words) {
    if (!iso_begin(call, argument))
        return;
    if (call->phase == ISO_COLLECTING)
        put_bits(call, call->natives[argument], count, fills_words);
    else
        get_bits(call, call->natives[argument], count, fills_words);
}

void iso_out_bits(struct iso_call *call, unsigned argument, uint64_t count) {
    transfer_output(call, argument, count, true);
}

void iso_out_sized_bits(struct iso_call *call, unsigned argument, uint64_t size) {
    transfer_output(call, argument, 8 * size, false);
}
