#include "wire.h"

#include "internal.h"

_Static_assert(ISO_CHUNK <= UINT16_MAX, "a frame's size has two bytes");

enum {
    LAST_SIGNAL = 64,
};

static const size_t payload_sizes[] = {
    [ISO_FRAME_RESULT] = sizeof(struct iso_wire_result),
    [ISO_FRAME_END] = sizeof(struct iso_wire_end),
    [ISO_FRAME_ACK] = sizeof(struct iso_wire_ack),
    [ISO_FRAME_ANSWER] = sizeof(struct iso_wire_answer),
    [ISO_FRAME_SIGNAL] = sizeof(struct iso_wire_signal),
    [ISO_FRAME_STATIC] = sizeof(struct iso_wire_static),
};

bool iso_has_lagged(struct iso_thread *thread, uint64_t *waited_ms) {
    uint64_t lag_ms = iso_variant(thread)->lag_ms;
    *waited_ms += iso_backend(thread)->is_suspended(thread->task) ? 0 : ISO_SLICE_MS;
    return lag_ms != 0 && *waited_ms >= lag_ms;
}

static bool has_died_too_slowly(struct iso_thread *thread) {
    uint64_t limit_ms = iso_variant(thread)->dying_limit_ms;
    return limit_ms != 0 && iso_has_died(thread) && (thread->dying_ms += ISO_SLICE_MS) >= limit_ms;
}

static bool keeps_waiting(struct iso_thread *thread, unsigned peer, enum iso_patience patience,
                          uint64_t *waited_ms) {
    bool has_lagged = patience == ISO_WAIT_LAG && iso_has_lagged(thread, waited_ms);
    if (!has_lagged && !has_died_too_slowly(thread))
        return patience != ISO_WAIT_BRIEFLY;
    struct iso_finding *finding = iso_diverge(thread, peer, "one variant fell too far behind");
    iso_side_did(&finding->other, has_lagged ? "did not reach this call within --lag"
                                             : "held up its twin, which had been killed");
    return false;
}

// A frame that has begun is completed, even if the variant dies meanwhile.
static bool send_all(struct iso_thread *thread, unsigned peer, const uint8_t *data, size_t size) {
    struct iso_link *link = thread->links[peer];
    uint64_t waited_ms = 0;
    for (size_t done = 0; done < size && !thread->is_stopped;) {
        ptrdiff_t moved = link->send(link, data + done, size - done, ISO_SLICE_MS);
        // The next receive will tell. Until then, other followers still get the call, to judge it.
        if (moved == ISO_LINK_CLOSED)
            break;
        waited_ms = moved ? 0 : waited_ms;
        if (!moved)
            keeps_waiting(thread, peer, ISO_WAIT_LAG, &waited_ms);
        done += (size_t)moved;
    }
    return !thread->is_stopped;
}

static bool receive_all(struct iso_thread *thread, unsigned peer, uint8_t *data, size_t size,
                        enum iso_patience patience, bool has_begun) {
    struct iso_link *link = thread->links[peer];
    uint64_t waited_ms = 0;
    for (size_t done = 0; done < size;) {
        ptrdiff_t moved = link->receive(link, data + done, size - done, ISO_SLICE_MS);
        if (moved == ISO_LINK_CLOSED) {
            thread->is_stopped = true;
            return false;
        }
        done += (size_t)moved;
        bool may_leave = !has_begun && done == 0;
        if (!moved && ((may_leave && (iso_has_died(thread) || iso_hands_over(thread))) ||
                       !keeps_waiting(thread, peer, patience, &waited_ms)))
            return false;
    }
    return true;
}

bool iso_send(struct iso_thread *thread, unsigned peer, enum iso_frame_kind kind,
              const struct iso_item *item) {
    struct iso_wire_header header = {.kind = (uint8_t)kind,
                                     .argument = item->argument,
                                     .is_last = item->is_last,
                                     .is_fault = item->is_fault};
    thread->has_asked = true;
    ISO_PUT(header.type, item->type);
    ISO_PUT(header.size, item->size);
    ISO_PUT(header.thread, thread->id);
    ISO_PUT(header.sequence, thread->sequence);
    return send_all(thread, peer, (const uint8_t *)&header, sizeof header) &&
           send_all(thread, peer, item->data, item->size);
}

bool iso_send_to_all(struct iso_thread *thread, enum iso_frame_kind kind,
                     const struct iso_item *item) {
    for (unsigned peer = 1; peer < iso_variant(thread)->count; peer++)
        if (!iso_send(thread, peer, kind, item))
            return false;
    return !thread->is_stopped;
}

void iso_flush_all(struct iso_thread *thread, bool is_urgent) {
    for (unsigned peer = 1; peer < iso_variant(thread)->count; peer++)
        thread->links[peer]->flush(thread->links[peer], is_urgent);
}

bool iso_tell_all(struct iso_thread *thread, enum iso_frame_kind kind,
                  const struct iso_item *item) {
    bool is_sent = iso_send_to_all(thread, kind, item);
    iso_flush_all(thread, true);
    return is_sent;
}

bool iso_tell_leader(struct iso_thread *thread, enum iso_frame_kind kind,
                     const struct iso_item *item) {
    bool is_sent = iso_send(thread, ISO_LEADER, kind, item);
    thread->links[ISO_LEADER]->flush(thread->links[ISO_LEADER], true);
    return is_sent;
}

void iso_reject_frame(struct iso_thread *thread, unsigned peer) {
    struct iso_finding *finding = iso_diverge(thread, peer, "the monitors do not agree");
    iso_side_did(&finding->other, "sent a frame that does not belong here");
}

static bool is_well_formed(const struct iso_thread *thread, const struct iso_wire_header *header) {
    if (header->kind >= ISO_COUNT(payload_sizes) || ISO_GET(header->thread) != thread->id)
        return false;
    if (header->kind == ISO_FRAME_CALL) // its operation decides the rest
        return ISO_GET(header->size) >= offsetof(struct iso_wire_call, arguments) &&
               ISO_GET(header->size) <= sizeof(struct iso_wire_call);
    if (header->kind != ISO_FRAME_ITEM && header->kind != ISO_FRAME_PLAN &&
        ISO_GET(header->size) != payload_sizes[header->kind])
        return false;
    return header->argument < ISO_MAX_ARGUMENTS && ISO_GET(header->type) < ISO_TYPE_COUNT &&
           ISO_GET(header->size) <= ISO_CHUNK;
}

static bool has_impossible_signal(const struct iso_frame *frame) {
    const struct iso_wire_signal *signal = (const void *)frame->payload;
    if (frame->kind == ISO_FRAME_RESULT)
        signal = &((const struct iso_wire_result *)frame->payload)->signal;
    else if (frame->kind != ISO_FRAME_SIGNAL)
        return false;
    return ISO_GET(signal->number) > LAST_SIGNAL;
}

bool iso_receive(struct iso_thread *thread, unsigned peer, enum iso_patience patience) {
    struct iso_frame *frame = &thread->frame;
    if (frame->is_held) {
        frame->is_held = false;
        return true;
    }
    struct iso_wire_header header;
    if (!receive_all(thread, peer, (uint8_t *)&header, sizeof header, patience, false))
        return false;
    if (!is_well_formed(thread, &header)) {
        iso_reject_frame(thread, peer);
        return false;
    }
    frame->kind = header.kind;
    frame->sequence = ISO_GET(header.sequence);
    frame->item = (struct iso_item){.argument = header.argument,
                                    .is_last = header.is_last,
                                    .is_fault = header.is_fault,
                                    .type = (uint16_t)ISO_GET(header.type),
                                    .size = (uint32_t)ISO_GET(header.size),
                                    .data = frame->payload};
    if (!receive_all(thread, peer, frame->payload, frame->item.size, patience, true))
        return false;
    if (has_impossible_signal(frame)) {
        iso_reject_frame(thread, peer);
        return false;
    }
    return true;
}

bool iso_peek(struct iso_thread *thread) {
    struct iso_link *link = thread->links[ISO_LEADER];
    if (thread->frame.is_held || thread->is_stopped || !link->has_data(link))
        return thread->frame.is_held;
    thread->frame.is_held = iso_receive(thread, ISO_LEADER, ISO_WAIT_FOREVER);
    if (thread->has_finding)
        iso_side_did(&thread->finding.own, "was between two calls");
    return thread->frame.is_held;
}

const void *iso_await_answer(struct iso_thread *thread, unsigned peer, enum iso_frame_kind kind) {
    const struct iso_frame *frame = &thread->frame;
    if (thread->has_asked)
        iso_flush_all(thread, true);
    iso_variant(thread)->counts.round_trips += thread->has_asked;
    thread->has_asked = false;
    // An earlier one was not waited for, or is for a call that the variant died in.
    do {
        if (!iso_receive(thread, peer, ISO_WAIT_LAG))
            return NULL;
    } while (frame->sequence < thread->sequence);
    if (frame->kind == kind && frame->sequence == thread->sequence)
        return frame->payload;
    iso_reject_frame(thread, peer);
    return NULL;
}

bool iso_is_expected(struct iso_thread *thread, enum iso_frame_kind kind) {
    if (thread->frame.kind == kind && thread->frame.sequence == thread->sequence)
        return true;
    if (thread->frame.kind == ISO_FRAME_END)
        iso_take_leaders_end(thread);
    else
        iso_reject_frame(thread, ISO_LEADER);
    return false;
}

bool iso_expect(struct iso_thread *thread, enum iso_frame_kind kind, enum iso_patience patience) {
    return iso_receive(thread, ISO_LEADER, patience) && iso_is_expected(thread, kind);
}
