// Structs, arrays of them and chains of records, converted through their layouts.
#include "../marshal.h"

enum {
    MAX_STRUCT = 4096, // the checker holds every struct to this
    MAX_RECORD = 1024, // a header and a file name
};

static size_t shadow_size(const struct iso_layout *layout) {
    return iso_types[layout->type].size;
}

static void load(struct iso_call *call, const struct iso_layout *layout, uint8_t *shadow,
                 const uint8_t *native) {
    __builtin_memset(shadow, 0, shadow_size(layout));
    layout->load(call, shadow, native);
}

static void put_structs(struct iso_call *call, const struct iso_layout *layout, uint64_t address,
                        uint64_t count) {
    struct iso_scratch *scratch = call->scratch;
    struct iso_item item = {.type = layout->type, .data = scratch->canonical};
    size_t per_item = ISO_CHUNK / shadow_size(layout), per_read = ISO_CHUNK / layout->size;
    do {
        size_t done = 0, room = iso_min(count, per_item);
        while (done < room && !item.is_fault) {
            size_t wanted = iso_min(room - done, per_read) * layout->size;
            size_t moved = call->memory->read(call->memory, address, scratch->native, wanted);
            for (size_t at = 0; at + layout->size <= moved; at += layout->size, done++)
                load(call, layout, scratch->canonical + (done * shadow_size(layout)),
                     scratch->native + at);
            address += moved;
            item.is_fault = moved < wanted;
        }
        count -= done;
        item.size = done * shadow_size(layout);
        item.is_last = count == 0;
    } while (iso_put_item(call, item));
}

// Without an address, the variant did not ask for this output.
static void get_structs(struct iso_call *call, const struct iso_layout *layout, uint64_t address,
                        uint64_t count) {
    uint8_t *native = call->scratch->native;
    struct iso_item item = {0};
    while (!item.is_last && iso_get_item(call, layout->type, &item) && address) {
        size_t present = item.size / shadow_size(layout), per_write = ISO_CHUNK / layout->size;
        if (present > count || item.size % shadow_size(layout) != 0 || !layout->store) {
            iso_fail(call, ISO_MALFORMED);
            return;
        }
        count -= present;
        for (size_t done = 0; done < present;) {
            size_t size = iso_min(present - done, per_write) * layout->size;
            __builtin_memset(native, 0, size);
            for (size_t at = 0; at < size; at += layout->size, done++)
                layout->store(call, native + at, item.data + (done * shadow_size(layout)));
            iso_write(call, address, native, size);
            address += size;
        }
    }
}

void iso_in_structs(struct iso_call *call, unsigned argument, const struct iso_layout *layout,
                    uint64_t count) {
    if (iso_begin(call, argument))
        put_structs(call, layout, call->natives[argument], count);
}

// What iso_in_structs yields for a null pointer, in a form that has no pointer at all.
void iso_in_null(struct iso_call *call, unsigned argument, uint16_t type) {
    if (iso_begin(call, argument))
        iso_put_item(call, (struct iso_item){
                               .type = type, .is_fault = true, .data = call->scratch->canonical});
}

void iso_out_structs(struct iso_call *call, unsigned argument, const struct iso_layout *layout,
                     uint64_t count) {
    if (!iso_begin(call, argument))
        return;
    uint64_t address = call->natives[argument];
    if (call->phase == ISO_COLLECTING)
        put_structs(call, layout, address, address ? count : 0);
    else
        get_structs(call, layout, address, count);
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

// Loads a struct of which the caller may give only the start. Returns false on a fault.
static bool load_sized(struct iso_call *call, const struct iso_layout *layout, uint64_t address,
                       uint64_t size) {
    size_t wanted = iso_min(size, layout->size);
    __builtin_memset(call->scratch->native, 0, layout->size);
    size_t moved = call->memory->read(call->memory, address, call->scratch->native, wanted);
    load(call, layout, call->scratch->canonical, call->scratch->native);
    return moved == wanted;
}

void iso_in_sized(struct iso_call *call, unsigned argument, const struct iso_layout *layout,
                  uint64_t size) {
    if (!iso_begin(call, argument))
        return;
    uint64_t address = call->natives[argument];
    bool is_whole = load_sized(call, layout, address, size);
    const struct iso_layout *variant =
        layout->select ? layout->select(call->scratch->canonical) : NULL;
    // Bytes that no layout describes could mean anything, so all of them are compared.
    if (!variant && (layout->select || size > layout->size)) {
        iso_in_bytes(call, argument, size);
        return;
    }
    if (variant) {
        layout = variant;
        is_whole = load_sized(call, layout, address, size);
    }
    iso_put_item(call, (struct iso_item){.type = layout->type,
                                         .is_last = true,
                                         .is_fault = !is_whole,
                                         .size = shadow_size(layout),
                                         .data = call->scratch->canonical});
}

// Each record is one item: its shadow struct, then its name. An empty item ends the chain.
static void put_records(struct iso_call *call, const struct iso_layout *layout, uint64_t address,
                        uint64_t length) {
    uint8_t *native = call->scratch->native, *canonical = call->scratch->canonical;
    struct iso_item item = {.type = layout->type, .data = canonical};
    size_t at = 0, filled = 0;
    while (length > 0) {
        if (filled - at < iso_min(length, MAX_RECORD)) {
            filled = call->memory->read(call->memory, address, native, iso_min(length, ISO_CHUNK));
            at = 0;
        }
        const uint8_t *record = native + at;
        if (filled - at <= layout->record.text_offset)
            break;
        uint64_t size =
            iso_load(call, record + layout->record.length_offset, layout->record.length_size);
        if (size <= layout->record.text_offset || size > iso_min(filled - at, MAX_RECORD))
            break;
        load(call, layout, canonical, record);
        item.size = shadow_size(layout);
        for (size_t i = layout->record.text_offset; i < size && record[i]; i++)
            canonical[item.size++] = record[i];
        if (!iso_put_item(call, item))
            return;
        at += size;
        address += size;
        length -= size;
    }
    item.size = 0;
    item.is_last = true;
    iso_put_item(call, item);
}

static void get_records(struct iso_call *call, const struct iso_layout *layout, uint64_t address,
                        uint64_t capacity) {
    uint8_t *native = call->scratch->native;
    size_t alignment = layout->record.alignment, pending = 0;
    uint64_t written = 0;
    struct iso_item item;
    while (iso_get_item(call, layout->type, &item) && !item.is_last) {
        if (item.size < shadow_size(layout) || item.size > MAX_RECORD) {
            iso_fail(call, ISO_MALFORMED);
            return;
        }
        size_t text = item.size - shadow_size(layout);
        size_t size = (layout->record.text_offset + text + alignment) / alignment * alignment;
        if (written + pending + size > capacity)
            iso_fail(call, ISO_TOO_BIG);
        uint8_t *record = native + pending;
        __builtin_memset(record, 0, size);
        layout->store(call, record, item.data);
        iso_store(call, record + layout->record.length_offset, layout->record.length_size, size);
        iso_copy_bytes(record + layout->record.text_offset, item.data + shadow_size(layout), text);
        pending += size;
        if (pending > ISO_CHUNK - MAX_STRUCT - (2 * MAX_RECORD)) {
            iso_write(call, address + written, native, pending);
            written += pending;
            pending = 0;
        }
    }
    iso_write(call, address + written, native, pending);
    call->native_result = (int64_t)(written + pending);
}

void iso_out_records(struct iso_call *call, unsigned argument, const struct iso_layout *layout,
                     unsigned capacity) {
    if (!iso_begin(call, argument))
        return;
    if (call->phase == ISO_COLLECTING)
        put_records(call, layout, call->natives[argument], iso_filled(call, capacity));
    else
        get_records(call, layout, call->natives[argument], call->natives[capacity]);
}

// The syscall returns one field of an output, and also stores it if it is given an address.
void iso_out_returned_field(struct iso_call *call, unsigned argument, uint16_t type, size_t field,
                            uint64_t copy_address) {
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
    iso_store_signed(call, call->scratch->native, call->abi->word_size, value);
    if (copy_address)
        iso_write(call, copy_address, call->scratch->native, call->abi->word_size);
    call->native_result = (int64_t)value;
}
