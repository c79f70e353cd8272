#include "record.h"

enum {
    PREVIEW_BYTES = 32,
    PREVIEW_ELEMENTS = 4,
};

struct recorder {
    struct iso_stream stream;
    struct iso_record *record;
};

void iso_record_start(struct iso_record *record, unsigned operation, const uint64_t *values) {
    __builtin_memset(record, 0, offsetof(struct iso_record, space));
    record->operation = (uint16_t)operation;
    __builtin_memcpy(record->values, values, sizeof record->values);
}

static size_t preview_limit(const struct iso_record *record, const struct iso_item *item) {
    enum iso_kind kind = iso_operations[record->operation].arguments[item->argument].kind;
    if (kind == ISO_KIND_PATH || kind == ISO_KIND_STRING)
        return ISO_PATH_MAX;
    if (item->type == ISO_TYPE_BYTES)
        return PREVIEW_BYTES;
    return (size_t)PREVIEW_ELEMENTS * iso_types[item->type].size;
}

void iso_record_add(struct iso_record *record, const struct iso_item *item) {
    if (item->argument >= iso_operations[record->operation].count ||
        record->previews[item->argument].data)
        return;
    size_t room = iso_min(preview_limit(record, item), sizeof record->space - record->used);
    struct iso_item *preview = &record->previews[item->argument];
    *preview = *item;
    if (item->size > room) {
        preview->size = (uint32_t)room;
        preview->is_last = preview->is_fault = false;
    }
    preview->data = __builtin_memcpy(record->space + record->used, item->data, preview->size);
    record->used += preview->size;
}

static enum iso_flow record_item(struct iso_stream *stream, const struct iso_item *item) {
    iso_record_add(((struct recorder *)stream)->record, item);
    return ISO_FLOW_NEXT_ARGUMENT;
}

void iso_record_inputs(struct iso_record *record, struct iso_call *call) {
    struct recorder recorder = {.stream.put = record_item, .record = record};
    iso_put_inputs(call, &recorder.stream);
}
