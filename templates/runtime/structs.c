// Structs and arrays of them, converted through their layouts.
#include "../marshal.h"

enum {
    MILLISECONDS_PER_SECOND = 1000,
    NANOSECONDS_PER_MILLISECOND = 1000000,
    HALF_A_SECOND = 500000000, // in nanoseconds
};

void iso_load_struct(struct iso_call *call, const struct iso_layout *layout, uint8_t *shadow,
                     const uint8_t *native) {
    __builtin_memset(shadow, 0, iso_shadow_size(layout));
    layout->load(call, shadow, native);
}

// Returns how many whole structs it could read.
static size_t load_all(struct iso_call *call, const struct iso_layout *layout, uint8_t *shadows,
                       uint64_t address, size_t count) {
    uint8_t *native = call->scratch->native;
    count = call->memory->read(call->memory, address, native, count * layout->size) / layout->size;
    bool rewrites = layout->has_aliases && call->phase == ISO_COLLECTING;
    for (size_t i = 0; i < count; i++) {
        uint8_t *shadow = shadows + (i * iso_shadow_size(layout));
        iso_load_struct(call, layout, shadow, native + (i * layout->size));
        if (rewrites)
            layout->store(call, native + (i * layout->size), shadow);
    }
    if (rewrites)
        call->memory->write(call->memory, address, native, count * layout->size);
    return count;
}

void iso_put_structs(struct iso_call *call, const struct iso_layout *layout, uint64_t address,
                     uint64_t count) {
    uint8_t *shadows = call->scratch->canonical;
    struct iso_item item = {.type = layout->type, .data = shadows};
    size_t size = iso_shadow_size(layout);
    count = iso_min(count, ISO_MAX_TRANSFER);
    do {
        size_t done = 0, room = iso_min(count, ISO_CHUNK / size);
        while (done < room && !item.is_fault) {
            size_t wanted = iso_min(room - done, ISO_CHUNK / layout->size);
            size_t loaded = load_all(call, layout, shadows + (done * size), address, wanted);
            address += loaded * layout->size;
            done += loaded;
            item.is_fault = loaded < wanted;
        }
        count -= done;
        item.size = done * size;
        item.is_last = count == 0;
    } while (call->status == ISO_OK && iso_put_item(call, item));
}

// An update leaves alone what the shadow lacks. If nothing changes, the memory may be read-only.
static void store_all(struct iso_call *call, const struct iso_layout *layout,
                      const uint8_t *shadows, uint64_t address, size_t count, bool is_update) {
    size_t size = count * layout->size;
    uint8_t *native = call->scratch->native, *before = native + size;
    __builtin_memset(native, 0, size);
    is_update = is_update && call->memory->read(call->memory, address, native, size) == size;
    __builtin_memcpy(before, native, size);
    for (size_t i = 0; i < count; i++)
        layout->store(call, native + (i * layout->size), shadows + (i * iso_shadow_size(layout)));
    if (!is_update || __builtin_memcmp(before, native, size) != 0)
        iso_write(call, address, native, size);
}

// Returns how many structs came. Only the first `room` of them are written.
uint64_t iso_get_structs(struct iso_call *call, const struct iso_layout *layout, uint64_t address,
                         uint64_t room, bool is_update) {
    size_t size = iso_shadow_size(layout);
    uint64_t total = 0;
    struct iso_item item = {0};
    while (!item.is_last && iso_get_item(call, layout->type, &item)) {
        if (item.size % size != 0 || !layout->store) {
            iso_fail(call, ISO_MALFORMED);
            break;
        }
        size_t count = iso_min(item.size / size, room);
        for (size_t done = 0; done < count;) {
            size_t batch = iso_min(count - done, ISO_CHUNK / 2 / layout->size);
            store_all(call, layout, item.data + (done * size), address, batch, is_update);
            address += batch * layout->size;
            done += batch;
        }
        room -= count;
        total += item.size / size;
    }
    return total;
}

void iso_in_structs(struct iso_call *call, unsigned argument, const struct iso_layout *layout,
                    uint64_t count) {
    if (iso_begin(call, argument))
        iso_put_structs(call, layout, call->natives[argument], count);
}

// What iso_in_structs yields for seconds and nanoseconds, in a form that takes milliseconds.
void iso_in_milliseconds(struct iso_call *call, unsigned argument, uint16_t type) {
    const struct iso_field *seconds = &iso_types[type].fields[0], *rest = seconds + 1;
    uint8_t *shadow = call->scratch->canonical;
    uint32_t milliseconds = (uint32_t)call->natives[argument];
    iso_put(shadow + seconds->offset, seconds->size, milliseconds / MILLISECONDS_PER_SECOND);
    iso_put(shadow + rest->offset, rest->size,
            (uint64_t)(milliseconds % MILLISECONDS_PER_SECOND) * NANOSECONDS_PER_MILLISECOND);
    bool is_null = !call->values[argument];
    struct iso_item item = {.type = type,
                            .is_last = true,
                            .is_fault = is_null,
                            .size = is_null ? 0 : iso_types[type].size,
                            .data = shadow};
    if (iso_begin(call, argument))
        iso_put_item(call, item);
}

// The same for a struct of zeros but for one field, in a form that takes just that.
void iso_in_field(struct iso_call *call, unsigned argument, uint16_t type, size_t field) {
    const struct iso_field *place = &iso_types[type].fields[field];
    uint8_t *shadow = call->scratch->canonical;
    struct iso_item item = {
        .type = type, .is_last = true, .size = iso_types[type].size, .data = shadow};
    __builtin_memset(shadow, 0, item.size);
    iso_put(shadow + place->offset, place->size, call->natives[argument]);
    if (iso_begin(call, argument))
        iso_put_item(call, item);
}

// Without an address, the variant did not ask for this output.
static void transfer_output(struct iso_call *call, unsigned argument,
                            const struct iso_layout *layout, uint64_t count, bool is_update) {
    if (!iso_begin(call, argument))
        return;
    uint64_t address = call->natives[argument], room = address ? count : 0;
    if (call->phase == ISO_COLLECTING)
        iso_put_structs(call, layout, address, room);
    else if (iso_get_structs(call, layout, address, room, is_update) > room && address)
        iso_fail(call, ISO_TOO_BIG);
}

void iso_out_structs(struct iso_call *call, unsigned argument, const struct iso_layout *layout,
                     uint64_t count) {
    transfer_output(call, argument, layout, count, false);
}

void iso_update_structs(struct iso_call *call, unsigned argument, const struct iso_layout *layout,
                        uint64_t count) {
    transfer_output(call, argument, layout, count, true);
}

// An output that this form has no way to ask for.
void iso_out_nothing(struct iso_call *call, unsigned argument, uint16_t type) {
    if (!iso_begin(call, argument))
        return;
    struct iso_item item = {.type = type, .data = call->scratch->canonical};
    if (call->phase == ISO_COLLECTING)
        iso_put_item(call, (struct iso_item){.type = type, .is_last = true, .data = item.data});
    else
        while (!item.is_last && iso_get_item(call, type, &item))
            continue;
}

static void return_field(struct iso_call *call, unsigned argument, uint16_t type, size_t field,
                         uint64_t copy_address, bool rounds) {
    if (!iso_begin(call, argument))
        return;
    const struct iso_field *place = &iso_types[type].fields[field];
    uint8_t *shadow = call->scratch->canonical;
    struct iso_item item = {
        .type = type, .is_last = true, .size = iso_types[type].size, .data = shadow};
    if (call->phase == ISO_COLLECTING) {
        __builtin_memset(shadow, 0, item.size);
        iso_put(shadow + place->offset, place->size, iso_long(call, (uint64_t)call->native_result));
        iso_put_item(call, item);
        return;
    }
    if (iso_get_item(call, type, &item) && (!item.is_last || item.size != iso_types[type].size))
        iso_fail(call, ISO_MALFORMED);
    if (call->status != ISO_OK)
        return;
    uint64_t value = iso_extend_sign(iso_get(item.data + place->offset, place->size), place->size);
    uint64_t rest = rounds ? iso_get(item.data + place[1].offset, place[1].size) : 0;
    value += rest >= HALF_A_SECOND || (rest > 0 && value == 0);
    iso_store_signed(call, call->scratch->native, call->abi->word_size, value);
    if (copy_address)
        iso_write(call, copy_address, call->scratch->native, call->abi->word_size);
    call->native_result = (int64_t)value;
}

// The syscall returns one field of an output, and also stores it if it is given an address.
void iso_out_returned_field(struct iso_call *call, unsigned argument, uint16_t type, size_t field,
                            uint64_t copy_address) {
    return_field(call, argument, type, field, copy_address, false);
}

// As the kernel and glibc round the time that is left: to the nearest second, but never to none.
void iso_out_returned_seconds(struct iso_call *call, unsigned argument, uint16_t type, size_t field,
                              uint64_t copy_address) {
    return_field(call, argument, type, field, copy_address, true);
}
