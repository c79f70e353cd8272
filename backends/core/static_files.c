#include "static_files.h"

#include "wire.h"

// A wrong guess at the place costs only the saving, since the bytes there will not be equal.
static bool find_place(struct iso_thread *thread, struct iso_static_place *place) {
    const struct iso_call *call = &thread->call;
    const struct iso_backend *backend = iso_backend(thread);
    unsigned source = 0, offset = 0;
    if (call->result <= 0 || !iso_find_argument(thread, ISO_KIND_FD, &source))
        return false;
    int descriptor = (int)call->values[source];
    if (iso_descriptor_class(&thread->process->descriptors, backend, thread->task, descriptor) !=
            ISO_CLASS_FILE ||
        !backend->find_static(thread->task, descriptor, &place->file))
        return false;
    if (iso_find_argument(thread, ISO_KIND_SIGNED, &offset) && (int64_t)call->values[offset] >= 0)
        place->offset = call->values[offset];
    else
        place->offset = backend->file_position(thread->task, descriptor) - (uint64_t)call->result;
    return true;
}

// The leader has no use for the frame at hand while it sends.
static bool is_in_snapshot(struct iso_thread *thread, struct iso_static_place place,
                           const struct iso_item *item) {
    uint8_t *copy = thread->frame.payload;
    return iso_backend(thread)->read_static(thread->task, place, copy, item->size) &&
           __builtin_memcmp(copy, item->data, item->size) == 0;
}

bool iso_send_output(struct iso_thread *thread, struct iso_static_read *read,
                     const struct iso_item *item) {
    struct iso_variant *variant = iso_variant(thread);
    if (!iso_operation(thread)->arguments[item->argument].is_data)
        return iso_send_to_all(thread, ISO_FRAME_ITEM, item);
    if (variant->has_static_files && !read->has_looked)
        read->is_known = find_place(thread, &read->place);
    read->has_looked = true;
    struct iso_static_place place = read->place;
    read->place.offset += item->size;
    if (!read->is_known || item->size == 0 || !is_in_snapshot(thread, place, item)) {
        variant->counts.replicated_bytes += item->size;
        return iso_send_to_all(thread, ISO_FRAME_ITEM, item);
    }

    variant->counts.static_calls += !read->is_counted;
    variant->counts.static_bytes += item->size;
    read->is_counted = true;
    struct iso_wire_static frame;
    ISO_PUT(frame.file, place.file);
    ISO_PUT(frame.offset, place.offset);
    ISO_PUT(frame.size, item->size);
    struct iso_item reference = *item;
    reference.size = sizeof frame;
    reference.data = (const uint8_t *)&frame;
    return iso_send_to_all(thread, ISO_FRAME_STATIC, &reference);
}

bool iso_expect_output(struct iso_thread *thread) {
    struct iso_frame *frame = &thread->frame;
    if (!iso_receive(thread, ISO_LEADER, ISO_WAIT_FOREVER))
        return false;
    if (frame->kind != ISO_FRAME_STATIC || frame->sequence != thread->sequence)
        return iso_is_expected(thread, ISO_FRAME_ITEM);
    const struct iso_wire_static *reference = (const void *)frame->payload;
    struct iso_static_place place = {(uint32_t)ISO_GET(reference->file),
                                     ISO_GET(reference->offset)};
    size_t size = ISO_GET(reference->size);
    if (size > ISO_CHUNK || !iso_variant(thread)->has_static_files ||
        !iso_backend(thread)->read_static(thread->task, place, frame->payload, size)) {
        iso_side_did(&iso_diverge(thread, ISO_LEADER, "the monitors do not agree")->other,
                     "sent a place in a static file that this monitor cannot read");
        return false;
    }
    frame->kind = ISO_FRAME_ITEM;
    frame->item.size = (uint32_t)size;
    return true;
}
