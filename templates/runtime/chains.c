// Chains of messages, such as control messages: each is a header, which selects the type of the
// payload after it. Headers and alignment differ between ABIs, so a chain is rebuilt, not copied.
//
// Canonically each message is its header's item and its payload's items. An empty item ends them.
// Where the kernel has cut a payload short within a struct, the header's item is not marked as the
// last, and the bytes of that struct come as they are, after the whole ones.
#include "../marshal.h"

static uint64_t aligned(const struct iso_layout *layout, uint64_t size) {
    return iso_pieces(size, layout->record.alignment) * layout->record.alignment;
}

// The type of a message's payload, or NULL for plain bytes.
static const struct iso_layout *payload_of(struct iso_call *call, const struct iso_layout *layout,
                                           const uint8_t *shadow) {
    const struct iso_choice *choice = iso_choose(call, layout, shadow);
    return choice ? choice->layout : NULL;
}

static void put_chain(struct iso_call *call, const struct iso_layout *layout, uint64_t address,
                      uint64_t size) {
    uint8_t *native = call->scratch->native, *shadow = call->scratch->canonical;
    struct iso_item header = {.type = layout->type, .is_last = true, .data = shadow};
    while (size >= layout->size && call->status == ISO_OK) {
        header.is_fault =
            call->memory->read(call->memory, address, native, layout->size) != layout->size;
        uint64_t length =
            iso_load(call, native + layout->record.length_offset, layout->record.length_size);
        // The kernel fails the call at such a header too.
        header.is_fault = header.is_fault || length < layout->size || length > size;
        if (header.is_fault)
            break;
        iso_load_struct(call, layout, shadow, native);
        const struct iso_layout *payload = payload_of(call, layout, shadow);
        header.size = iso_shadow_size(layout);
        uint64_t start = address + layout->size, bytes = length - layout->size;
        uint64_t stub = payload && call->phase == ISO_COLLECTING ? bytes % payload->size : 0;
        header.is_last = stub == 0;
        iso_put_item(call, header);
        if (payload)
            iso_put_structs(call, payload, start, bytes / payload->size);
        else
            iso_put_bytes(call, start, bytes);
        if (stub)
            iso_put_bytes(call, start + bytes - stub, stub);
        address += aligned(layout, length);
        size -= iso_min(size, aligned(layout, length));
    }
    header.size = 0;
    header.is_last = true;
    if (call->status == ISO_OK)
        iso_put_item(call, header);
}

// Returns the message's length. What has no room is read all the same, to keep the stream in step.
static uint64_t get_message(struct iso_call *call, const struct iso_layout *layout,
                            const uint8_t *shadow, bool has_stub, uint64_t address, uint64_t room) {
    uint8_t *header = call->scratch->canonical; // which no delivery uses
    __builtin_memset(header, 0, layout->size);
    layout->store(call, header, shadow);
    const struct iso_layout *payload = payload_of(call, layout, shadow);
    uint64_t start = address + layout->size, rest = room - iso_min(room, layout->size);
    uint64_t length = layout->size;
    if (payload)
        length +=
            payload->size * iso_get_structs(call, payload, start, rest / payload->size, false);
    if (!payload || has_stub)
        length += iso_get_bytes(call, address + length, room - iso_min(room, length));
    iso_store(call, header + layout->record.length_offset, layout->record.length_size, length);
    if (length > room)
        iso_unfit(call);
    else
        iso_write(call, address, header, layout->size);
    return length;
}

// Returns how many bytes the chain takes.
static uint64_t get_chain(struct iso_call *call, const struct iso_layout *layout, uint64_t address,
                          uint64_t room) {
    uint64_t used = 0;
    struct iso_item item;
    while (iso_get_item(call, layout->type, &item) && item.size > 0) {
        if (item.size != iso_shadow_size(layout)) {
            iso_fail(call, ISO_MALFORMED);
            break;
        }
        uint64_t length =
            get_message(call, layout, item.data, !item.is_last, address + used, room - used);
        used = iso_min(room, used + aligned(layout, length));
    }
    return used;
}

void iso_in_chain(struct iso_call *call, unsigned argument, const struct iso_layout *layout,
                  uint64_t size) {
    if (iso_begin(call, argument))
        put_chain(call, layout, call->natives[argument], iso_up_to(size, ISO_MAX_TRANSFER));
}

void iso_out_chain(struct iso_call *call, unsigned argument, const struct iso_layout *layout,
                   unsigned room, size_t size) {
    if (!iso_begin(call, argument))
        return;
    uint64_t address = call->natives[argument], capacity = address ? call->rooms[room] : 0;
    if (call->phase == ISO_COLLECTING)
        put_chain(call, layout, address, iso_min(iso_read_length(call, room, size), capacity));
    else
        iso_write_length(call, room, size, get_chain(call, layout, address, capacity));
}
