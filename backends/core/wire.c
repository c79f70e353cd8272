#include "wire.h"

#include "internal.h"

enum {
    // Waits are counted in slices rather than by a clock, so a suspended run has not lagged.
    SLICE_MS = 100,
};

_Static_assert(ISO_CHUNK <= UINT16_MAX, "a frame's size has two bytes");

static const size_t payload_sizes[] = {
    [ISO_FRAME_RESULT] = sizeof(struct iso_wire_result),
    [ISO_FRAME_END] = sizeof(struct iso_wire_end),
    [ISO_FRAME_ACK] = sizeof(struct iso_wire_ack),
    [ISO_FRAME_FIT] = sizeof(struct iso_wire_fit),
};

static void diverge_on_lag(struct iso_thread *thread, unsigned peer) {
    struct iso_finding *finding = iso_diverge(thread, peer, "one variant fell too far behind");
    iso_side_did(&finding->other, "did not reach this call within --lag");
}

// Decides, after a slice in which nothing moved, whether to wait for another.
static bool keeps_waiting(struct iso_thread *thread, unsigned peer, enum iso_patience patience,
                          uint64_t waited_ms) {
    uint64_t lag_ms = iso_variant(thread)->lag_ms;
    if (patience == ISO_WAIT_BRIEFLY ||
        (!thread->has_ended && !iso_backend(thread)->is_alive(thread->task)))
        return false;
    if (patience == ISO_WAIT_LAG && lag_ms != 0 && waited_ms >= lag_ms) {
        diverge_on_lag(thread, peer);
        return false;
    }
    return true;
}

static bool move(struct iso_thread *thread, unsigned peer, const uint8_t *from, uint8_t *to,
                 size_t size, enum iso_patience patience) {
    struct iso_link *link = thread->links[peer];
    uint64_t waited_ms = 0;
    for (size_t done = 0; done < size;) {
        ptrdiff_t moved = to ? link->receive(link, to + done, size - done, SLICE_MS)
                             : link->send(link, from + done, size - done, SLICE_MS);
        if (moved == ISO_LINK_CLOSED) {
            // That follower has stopped the run. The others still get the call, to judge it.
            if (!to && peer != ISO_LEADER)
                return true;
            thread->is_stopped = thread->has_lost_link = true;
            return false;
        }
        done += (size_t)moved;
        waited_ms = moved ? 0 : waited_ms + SLICE_MS;
        if (!moved && !keeps_waiting(thread, peer, patience, waited_ms)) {
            thread->is_stopped |= done > 0; // half a frame cannot be taken back
            return false;
        }
    }
    return true;
}

bool iso_send(struct iso_thread *thread, unsigned peer, enum iso_frame_kind kind,
              const struct iso_item *item) {
    struct iso_wire_header header = {.kind = (uint8_t)kind,
                                     .argument = item->argument,
                                     .is_last = item->is_last,
                                     .is_fault = item->is_fault};
    ISO_PUT(header.type, item->type);
    ISO_PUT(header.size, item->size);
    ISO_PUT(header.thread, thread->id);
    ISO_PUT(header.sequence, thread->sequence);
    if (thread->is_stopped ||
        !move(thread, peer, (const uint8_t *)&header, NULL, sizeof header, ISO_WAIT_LAG))
        return false;
    thread->is_stopped = !move(thread, peer, item->data, NULL, item->size, ISO_WAIT_LAG);
    return !thread->is_stopped;
}

void iso_flush(struct iso_thread *thread, unsigned peer) {
    thread->links[peer]->flush(thread->links[peer]);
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
    if (header->kind != ISO_FRAME_ITEM)
        return ISO_GET(header->size) == payload_sizes[header->kind];
    return header->argument < ISO_MAX_ARGUMENTS && ISO_GET(header->type) < ISO_TYPE_COUNT &&
           ISO_GET(header->size) <= ISO_CHUNK;
}

bool iso_receive(struct iso_thread *thread, unsigned peer, enum iso_patience patience) {
    struct iso_frame *frame = &thread->frame;
    if (frame->is_held) {
        frame->is_held = false;
        return true;
    }
    struct iso_wire_header header;
    if (!move(thread, peer, NULL, (uint8_t *)&header, sizeof header, patience))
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
    if (move(thread, peer, NULL, frame->payload, frame->item.size, patience))
        return true;
    thread->is_stopped = true;
    return false;
}
