// Structs that come with their size: the caller may give only the start of one, or more than the
// specs know, and its first field may say which struct it really is.
#include "../marshal.h"

const struct iso_choice *iso_choose(struct iso_call *call, const struct iso_layout *layout,
                                    const uint8_t *shadow) {
    uint64_t key = layout->variants.key(shadow);
    for (size_t i = 0; i < layout->variants.count; i++)
        if (layout->variants.choices[i].key == key)
            return &layout->variants.choices[i];
    if (call->phase == ISO_COMPARING && !call->refusal) {
        call->refusal = layout->variants.error;
        call->gap = (struct iso_gap){key, iso_types[layout->type].name, layout->variants.spec};
    }
    return NULL;
}

// Returns false on a fault.
static bool load(struct iso_call *call, const struct iso_layout *layout, uint64_t address,
                 uint64_t size) {
    size_t wanted = iso_min(size, layout->size);
    __builtin_memset(call->scratch->native, 0, layout->size);
    size_t moved = call->memory->read(call->memory, address, call->scratch->native, wanted);
    iso_load_struct(call, layout, call->scratch->canonical, call->scratch->native);
    // In an array of messages, the size of an output has replaced the room that it had. So the
    // kernel may have cut it short, and the memory may end there.
    return moved == wanted || (call->phase == ISO_COLLECTING && moved > 0);
}

// Returns the layout that the struct has turned out to have.
static const struct iso_layout *put(struct iso_call *call, const struct iso_layout *layout,
                                    uint64_t address, uint64_t size) {
    bool is_whole = load(call, layout, address, size);
    const struct iso_choice *choice = is_whole && layout->variants.key && size >= layout->size
                                          ? iso_choose(call, layout, call->scratch->canonical)
                                          : NULL;
    if (choice) {
        layout = choice->layout;
        is_whole = load(call, layout, address, size);
    }
    iso_put_item(call, (struct iso_item){.type = layout->type,
                                         .is_last = true,
                                         .is_fault = !is_whole,
                                         .size = is_whole ? iso_shadow_size(layout) : 0,
                                         .data = call->scratch->canonical});
    return layout;
}

static const struct iso_layout *layout_of(const struct iso_layout *layout, uint16_t type) {
    for (size_t i = 0; i < layout->variants.count; i++)
        if (layout->variants.choices[i].layout->type == type)
            return layout->variants.choices[i].layout;
    return layout;
}

static const struct iso_layout *get(struct iso_call *call, const struct iso_layout *layout,
                                    uint64_t address, uint64_t size) {
    struct iso_item item;
    if (!iso_get_any_item(call, &item) || item.is_fault)
        return layout;
    layout = layout_of(layout, item.type);
    if (item.type != layout->type || item.size != iso_shadow_size(layout) || !layout->store) {
        iso_fail(call, ISO_MALFORMED);
        return layout;
    }
    __builtin_memset(call->scratch->native, 0, layout->size);
    layout->store(call, call->scratch->native, item.data);
    iso_write(call, address, call->scratch->native, iso_min(size, layout->size));
    return layout;
}

static uint64_t beyond(const struct iso_layout *layout, uint64_t size) {
    return size - iso_min(size, layout->size);
}

void iso_in_sized(struct iso_call *call, unsigned argument, const struct iso_layout *layout,
                  uint64_t size) {
    if (!iso_begin(call, argument))
        return;
    uint64_t address = call->natives[argument];
    layout = put(call, layout, address, size);
    if (layout->is_extensible)
        iso_put_bytes(call, address + layout->size, beyond(layout, size));
}

void iso_out_sized(struct iso_call *call, unsigned argument, const struct iso_layout *layout,
                   uint64_t size) {
    if (!iso_begin(call, argument))
        return;
    uint64_t address = call->natives[argument];
    bool has_rest = layout->is_extensible || layout->variants.key;
    size = address ? size : 0;
    layout = (call->phase == ISO_COLLECTING ? put : get)(call, layout, address, size);
    if (has_rest && call->phase == ISO_COLLECTING)
        iso_put_bytes(call, address + layout->size, beyond(layout, size));
    else if (has_rest)
        iso_get_bytes(call, address + layout->size, beyond(layout, size));
}
