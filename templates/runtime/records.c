// Records that end in a name, such as directory entries. Each is one item: its shadow struct,
// then its name. An empty item ends them.
#include "../marshal.h"

enum {
    MAX_RECORD = 4096 + 1024, // a header and the longest name that a file system may have
};

// Puts the whole records among `size` bytes, and returns how many bytes they take.
static size_t put_some(struct iso_call *call, const struct iso_layout *layout, uint8_t *native,
                       size_t size) {
    uint8_t *shadow = call->scratch->canonical;
    struct iso_item item = {.type = layout->type, .data = shadow};
    size_t at = 0;
    while (size - at > layout->record.text_offset && call->status == ISO_OK) {
        uint8_t *record = native + at;
        uint64_t length =
            iso_load(call, record + layout->record.length_offset, layout->record.length_size);
        if (length <= layout->record.text_offset || length > iso_min(size - at, MAX_RECORD))
            break;
        iso_load_struct(call, layout, shadow, record);
        if (layout->record.has_trailer)
            shadow[layout->record.trailer] = record[length - 1];
        if (layout->has_aliases)
            layout->store(call, record, shadow);
        item.size = iso_shadow_size(layout);
        for (size_t i = layout->record.text_offset; i < length && record[i]; i++)
            shadow[item.size++] = record[i];
        iso_put_item(call, item);
        at += length;
    }
    return at;
}

static void put_records(struct iso_call *call, const struct iso_layout *layout, uint64_t address,
                        uint64_t length) {
    uint8_t *native = call->scratch->native;
    for (size_t used = 1; length > 0 && used > 0; address += used, length -= used) {
        size_t size = call->memory->read(call->memory, address, native, iso_min(length, ISO_CHUNK));
        used = put_some(call, layout, native, size);
        if (layout->has_aliases)
            call->memory->write(call->memory, address, native, used);
    }
    if (call->status == ISO_OK)
        iso_put_item(call,
                     (struct iso_item){.type = layout->type, .is_last = true, .data = native});
}

// Returns the record's length.
static size_t store_record(struct iso_call *call, const struct iso_layout *layout, uint8_t *record,
                           const struct iso_item *item) {
    size_t text = item->size - iso_shadow_size(layout), alignment = layout->record.alignment;
    size_t length = layout->record.text_offset + text + 1 + layout->record.has_trailer;
    length = (length + alignment - 1) / alignment * alignment;
    __builtin_memset(record, 0, length);
    layout->store(call, record, item->data);
    iso_store(call, record + layout->record.length_offset, layout->record.length_size, length);
    iso_copy_bytes(record + layout->record.text_offset, item->data + iso_shadow_size(layout), text);
    if (layout->record.has_trailer)
        record[length - 1] = item->data[layout->record.trailer];
    return length;
}

static void get_records(struct iso_call *call, const struct iso_layout *layout, uint64_t address,
                        uint64_t capacity) {
    uint8_t *native = call->scratch->native;
    size_t pending = 0;
    uint64_t written = 0;
    struct iso_item item;
    while (iso_get_item(call, layout->type, &item) && !item.is_last) {
        if (item.size < iso_shadow_size(layout) || item.size > MAX_RECORD) {
            iso_fail(call, ISO_MALFORMED);
            return;
        }
        pending += store_record(call, layout, native + pending, &item);
        if (written + pending > capacity)
            iso_fail(call, ISO_TOO_BIG);
        if (pending > ISO_CHUNK - ISO_MAX_STRUCT - (2 * MAX_RECORD)) {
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
    uint64_t address = call->natives[argument], room = call->natives[capacity];
    if (call->phase == ISO_COLLECTING)
        put_records(call, layout, address, iso_min((uint64_t)call->result, room));
    else
        get_records(call, layout, address, room);
}
