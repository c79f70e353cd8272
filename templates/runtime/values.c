// Conversions of single values between their native and their canonical shape.
#include "../marshal.h"

enum {
    // Unknown native values that would pass for known canonical ones move up by this many bits.
    UNKNOWN_SHIFT = 32,
    // What the kernel shows for an id that 16 bits cannot hold; see overflowuid in proc(5).
    OVERFLOW_ID = 65534,
    // The kernel counts in pages where bytes would overflow; see sysinfo(2).
    COARSE_UNIT = 4096,
};

void iso_fail(struct iso_call *call, enum iso_status status) {
    if (call->status == ISO_OK)
        call->status = status;
}

void iso_unfit(struct iso_call *call) {
    if (!call->is_unfit)
        call->unfit_argument = call->culprit;
    call->is_unfit = true;
}

static uint64_t enum_to_canonical(const struct iso_map *map, uint64_t native) {
    bool is_taken = false;
    for (size_t i = 0; i < map->count; i++) {
        const struct iso_constant *constant = &map->constants[i];
        if (constant->native_mask && constant->native == native)
            return constant->canonical;
        is_taken |= constant->canonical == native;
    }
    return is_taken ? native ^ (UINT64_C(1) << UNKNOWN_SHIFT) : native;
}

static uint64_t enum_to_native(struct iso_call *call, const struct iso_map *map, uint64_t value) {
    uint64_t moved = value ^ (UINT64_C(1) << UNKNOWN_SHIFT);
    uint64_t native = value;
    for (size_t i = 0; i < map->count; i++) {
        const struct iso_constant *constant = &map->constants[i];
        if (constant->canonical == value && constant->native_mask)
            return constant->native;
        if (constant->canonical == moved)
            native = moved;
    }
    if (enum_to_canonical(map, native) != value)
        iso_unfit(call);
    return native;
}

static uint64_t flags_to_canonical(const struct iso_map *map, uint64_t native) {
    uint64_t canonical = 0, rest = native, taken = 0;
    for (size_t i = 0; i < map->count; i++) {
        const struct iso_constant *flag = &map->constants[i];
        taken |= flag->canonical_mask;
        if (flag->native_mask && (native & flag->native_mask) == flag->native) {
            canonical |= flag->canonical;
            rest &= ~flag->native_mask;
        }
    }
    return canonical | (rest & ~taken) | ((rest & taken) << UNKNOWN_SHIFT);
}

static uint64_t flags_to_native(struct iso_call *call, const struct iso_map *map, uint64_t value) {
    uint64_t native = 0, rest = value;
    for (size_t i = 0; i < map->count; i++) {
        const struct iso_constant *flag = &map->constants[i];
        if (flag->native_mask && (value & flag->canonical_mask) == flag->canonical) {
            native |= flag->native;
            rest &= ~flag->canonical_mask;
        }
    }
    native |= (uint32_t)rest | (rest >> UNKNOWN_SHIFT);
    if (flags_to_canonical(map, native) != value)
        iso_unfit(call);
    return native;
}

uint64_t iso_to_canonical(const struct iso_call *call, enum iso_set_id set, uint64_t native) {
    const struct iso_map *map = &call->abi->maps[set];
    return iso_sets[set].is_flags ? flags_to_canonical(map, native)
                                  : enum_to_canonical(map, native);
}

uint64_t iso_to_native(struct iso_call *call, enum iso_set_id set, uint64_t canonical) {
    const struct iso_map *map = &call->abi->maps[set];
    if (map->count == 0)
        return canonical;
    return iso_sets[set].is_flags ? flags_to_native(call, map, canonical)
                                  : enum_to_native(call, map, canonical);
}

static uint64_t in_native_order(const struct iso_call *call, uint64_t value, size_t size) {
    if (!call->abi->big_endian)
        return value;
    uint64_t swapped = 0;
    for (size_t i = 0; i < size; i++)
        swapped = (swapped << 8) | (uint8_t)(value >> (8 * i));
    return swapped;
}

uint64_t iso_load(const struct iso_call *call, const uint8_t *native, size_t size) {
    // With a constant size, the copy is one instruction and not a call.
    if (size == sizeof(uint32_t))
        return in_native_order(call, iso_get(native, sizeof(uint32_t)), sizeof(uint32_t));
    if (size == sizeof(uint64_t))
        return in_native_order(call, iso_get(native, sizeof(uint64_t)), sizeof(uint64_t));
    return in_native_order(call, iso_get(native, size), size);
}

void iso_store(struct iso_call *call, uint8_t *native, size_t size, uint64_t value) {
    if (iso_cut(value, size) != value)
        iso_unfit(call);
    value = in_native_order(call, value, size);
    if (size == sizeof(uint32_t))
        iso_put(native, sizeof(uint32_t), value);
    else if (size == sizeof(uint64_t))
        iso_put(native, sizeof(uint64_t), value);
    else
        iso_put(native, size, value);
}

void iso_store_signed(struct iso_call *call, uint8_t *native, size_t size, uint64_t value) {
    if (iso_extend_sign(value, size) != value)
        iso_unfit(call);
    iso_store(call, native, size, iso_cut(value, size));
}

uint64_t iso_unless_compared(const struct iso_call *call, uint64_t value, uint64_t ignored) {
    return call->phase == ISO_COMPARING ? value & ~ignored : value;
}

uint64_t iso_handler_class(uint64_t handler) {
    return handler == ISO_SIG_DFL || handler == ISO_SIG_IGN ? handler : ISO_SIG_IGN + 1;
}

uint64_t iso_widen_id(uint64_t id) {
    return id == UINT16_MAX ? UINT32_MAX : id;
}

uint64_t iso_narrow_id(uint64_t id) {
    return id > UINT16_MAX ? OVERFLOW_ID : id;
}

uint64_t iso_widen_limit(uint64_t limit, unsigned bits) {
    return limit == (UINT64_C(1) << bits) - 1 ? UINT64_MAX : limit;
}

uint64_t iso_narrow_limit(uint64_t limit, unsigned bits) {
    return iso_min(limit, (UINT64_C(1) << bits) - 1);
}

// The int at the start of a union that is passed in a word.
uint64_t iso_leading_int(const struct iso_call *call, uint64_t word) {
    size_t rest = call->abi->word_size - sizeof(int32_t);
    return iso_extend_sign(call->abi->big_endian ? word >> (8 * rest) : word, sizeof(int32_t));
}

// The finest unit in which counts, or-ed together, fit into `size` bytes.
uint64_t iso_unit(uint64_t counts, size_t size) {
    uint64_t unit = 1;
    while (iso_cut(counts / unit, size) != counts / unit)
        unit = unit == 1 ? COARSE_UNIT : 2 * unit;
    return unit;
}

uint64_t iso_cookie(const struct iso_call *call, uint64_t token) {
    return call->aliases ? call->aliases->cookie(call->aliases, token) : token;
}

uint64_t iso_position(const struct iso_call *call, uint64_t position) {
    return call->aliases ? call->aliases->position(call->aliases, position) : position;
}

// A device number as st_dev holds it: 12 bits of major, between the 8 low and 12 high of minor.
uint64_t iso_device(uint64_t major, uint64_t minor) {
    return (minor & 0xff) | (major << 8) | ((minor >> 8) << 20);
}

uint64_t iso_device_major(uint64_t device) {
    return (device >> 8) & 0xfff;
}

uint64_t iso_device_minor(uint64_t device) {
    return (device & 0xff) | ((device >> 20) << 8);
}

void iso_copy_bytes(uint8_t *to, const uint8_t *from, size_t size) {
    __builtin_memcpy(to, from, size);
}

// The target is zeroed, and what follows the end of a string is whatever the memory held before.
void iso_copy_text(uint8_t *to, const uint8_t *from, size_t size) {
    for (size_t i = 0; i < size && from[i]; i++)
        to[i] = from[i];
}

// A name that starts with a zero byte is abstract, and then every byte of it counts; see unix(7).
void iso_copy_socket_path(uint8_t *to, const uint8_t *from, size_t size) {
    (from[0] ? iso_copy_text : iso_copy_bytes)(to, from, size);
}
