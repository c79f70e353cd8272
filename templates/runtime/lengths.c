// Lengths behind a pointer: the caller says how much room it has, the kernel how much it needs.
#include "../marshal.h"

static bool read_length(struct iso_call *call, unsigned argument, size_t size, uint64_t *length) {
    uint8_t native[sizeof(uint64_t)];
    uint64_t address = call->natives[argument];
    bool is_read = address && call->memory->read(call->memory, address, native, size) == size;
    *length = is_read ? iso_load(call, native, size) : 0;
    return is_read;
}

uint64_t iso_read_length(struct iso_call *call, unsigned argument, size_t size) {
    uint64_t length = 0;
    read_length(call, argument, size, &length);
    return length;
}

// A call that fails may leave a read-only length as it was.
void iso_write_length(struct iso_call *call, unsigned argument, size_t size, uint64_t length) {
    uint8_t native[sizeof(uint64_t)];
    iso_store(call, native, size, length);
    if (call->natives[argument] && length != call->rooms[argument])
        iso_write(call, call->natives[argument], native, size);
}

// A length is canonical as a number of elements, or as covering a whole struct.
static uint64_t transfer(struct iso_call *call, unsigned room, size_t size, size_t element,
                         size_t whole) {
    uint64_t length = 0;
    uint8_t canonical[sizeof(uint64_t)];
    struct iso_item item = {.type = ISO_TYPE_BYTES, .is_last = true, .data = canonical};
    if (!iso_begin(call, room))
        return 0;
    if (call->phase == ISO_COLLECTING) {
        item.size = read_length(call, room, size, &length) ? sizeof canonical : 0;
        ISO_PUT(canonical, whole && length == whole ? ISO_CLASS_WHOLE : length / element);
        iso_put_item(call, item);
    } else if (iso_get_item(call, ISO_TYPE_BYTES, &item) && item.size == sizeof canonical) {
        length = iso_get(item.data, item.size);
        length = whole && length == ISO_CLASS_WHOLE ? whole : length * element;
        // A call that fails without asking for more has left the room, and any odd bytes of it.
        if (!iso_is_error(call->result) || length / element != call->rooms[room] / element)
            iso_write_length(call, room, size, length);
    }
    return iso_min(length, call->rooms[room]) / element;
}

uint64_t iso_out_count(struct iso_call *call, unsigned room, size_t size) {
    return transfer(call, room, size, 1, 0);
}

uint64_t iso_out_size(struct iso_call *call, unsigned room, size_t size, size_t whole) {
    return transfer(call, room, size, 1, whole);
}

uint64_t iso_out_span(struct iso_call *call, unsigned room, size_t size, size_t element) {
    return transfer(call, room, size, element, 0);
}
