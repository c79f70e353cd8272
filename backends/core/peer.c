#include "peer.h"

enum {
    // Data waits for room long before this. Only a peer that sends and never reads gets there.
    MAX_BACKLOG = 4 << 20,
};

void iso_peer_halt(struct iso_peer *peer) {
    peer->is_halted = true;
    iso_channels_wake(peer);
}

void iso_peer_lose(struct iso_peer *peer, const char *why) {
    if (peer->loss)
        return;
    peer->loss = why;
    iso_peer_halt(peer);
}

uint8_t *iso_peer_put(struct iso_peer *peer, enum iso_lane lane, enum iso_packet_kind kind,
                      uint32_t number, size_t size) {
    struct iso_queue *out = &peer->lanes[lane].out;
    if (iso_queue_size(out) > MAX_BACKLOG)
        iso_peer_lose(peer, "it does not read what it is sent");
    struct iso_packet_header *header =
        peer->loss ? NULL
                   : (void *)iso_queue_reserve(out, sizeof *header + size, peer->host->resize);
    if (!header) {
        iso_peer_lose(peer, ISO_PEER_NO_MEMORY);
        return NULL;
    }
    header->kind = (uint8_t)kind;
    ISO_PUT(header->size, size);
    ISO_PUT(header->number, number);
    out->end += sizeof *header + size;
    if (lane == ISO_LANE_DATA)
        peer->growing = NULL;
    return (uint8_t *)(header + 1);
}

size_t iso_peer_outlet(struct iso_peer *peer, enum iso_lane lane, const uint8_t **data) {
    const struct iso_queue *out = &peer->lanes[lane].out;
    if (lane == ISO_LANE_DATA)
        peer->growing = NULL;
    if (peer->loss || iso_queue_size(out) == 0)
        return 0;
    *data = iso_queue_front(out);
    return iso_queue_size(out);
}

void iso_peer_sent(struct iso_peer *peer, enum iso_lane lane, size_t size) {
    iso_queue_drop(&peer->lanes[lane].out, size);
    peer->lanes[lane].has_spoken |= size > 0;
    if (lane == ISO_LANE_DATA && size > 0)
        iso_channels_wake(peer);
}

static bool take_control(struct iso_peer *peer, enum iso_packet_kind kind, uint32_t number,
                         const uint8_t *payload, size_t size) {
    if (kind == ISO_PACKET_HEARTBEAT) {
        peer->is_suspended = peer->leads && number == 1;
    } else if (kind == ISO_PACKET_ABORT && !peer->has_aborted) {
        peer->has_aborted = true;
        peer->culprit = number;
    } else if (kind == ISO_PACKET_FAREWELL && !peer->leads && !peer->has_left) {
        peer->has_left =
            size == 0 ||
            (peer->has_aborted && iso_unpack_testimony(peer->testimony, number, payload, size));
        if (peer->has_aborted)
            iso_peer_halt(peer);
        return peer->has_left;
    } else {
        return false;
    }
    return size == 0;
}

// False if it has not arrived whole.
static bool take_packet(struct iso_peer *peer, enum iso_lane lane) {
    struct iso_queue *in = &peer->lanes[lane].in;
    const struct iso_packet_header *header = (const void *)iso_queue_front(in);
    if (iso_queue_size(in) < sizeof *header)
        return false;
    size_t size = ISO_GET(header->size);
    if (size > ISO_MAX_PACKET)
        iso_peer_lose(peer, "it sent a packet that is too big");
    if (peer->loss || iso_queue_size(in) < sizeof *header + size)
        return false;
    if (!(lane == ISO_LANE_CONTROL ? take_control : iso_channels_take)(
            peer, header->kind, (uint32_t)ISO_GET(header->number), (const uint8_t *)(header + 1),
            size))
        iso_peer_lose(peer, "it sent a packet that the protocol does not allow");
    iso_queue_drop(in, sizeof *header + size);
    return true;
}

uint8_t *iso_peer_inlet(struct iso_peer *peer, enum iso_lane lane, size_t size) {
    uint8_t *room =
        peer->loss ? NULL : iso_queue_reserve(&peer->lanes[lane].in, size, peer->host->resize);
    if (!room)
        iso_peer_lose(peer, ISO_PEER_NO_MEMORY);
    return room;
}

void iso_peer_take(struct iso_peer *peer, enum iso_lane lane, size_t size) {
    peer->lanes[lane].in.end += size;
    peer->lanes[lane].has_heard |= size > 0;
    while (take_packet(peer, lane))
        continue;
}

// Each lane is watched by itself, since either can be cut alone.
static uint64_t tick_lane(struct iso_peer *peer, enum iso_lane index, uint64_t now_ms,
                          bool is_suspended) {
    struct iso_lane_state *lane = &peer->lanes[index];
    if (lane->has_heard || !peer->has_ticked)
        lane->heard_ms = now_ms;
    if (lane->has_spoken || !peer->has_ticked)
        lane->spoke_ms = now_ms;
    lane->has_heard = lane->has_spoken = false;
    if (now_ms - lane->heard_ms >= peer->timeout_ms)
        iso_peer_lose(peer, "it has been silent for longer than --timeout");

    bool has_news = index == ISO_LANE_CONTROL && is_suspended != peer->has_told_suspended;
    if (has_news || now_ms - lane->spoke_ms >= peer->heartbeat_ms) {
        if (has_news || iso_queue_size(&lane->out) == 0)
            iso_peer_put(peer, index, ISO_PACKET_HEARTBEAT, is_suspended, 0);
        lane->spoke_ms = now_ms;
        peer->host->notify(peer, true);
    }
    return iso_min(lane->heard_ms + peer->timeout_ms, lane->spoke_ms + peer->heartbeat_ms);
}

uint64_t iso_peer_tick(struct iso_peer *peer, uint64_t now_ms, bool is_suspended) {
    uint64_t next_ms = UINT64_MAX;
    for (unsigned lane = 0; lane < ISO_LANES && !peer->loss; lane++)
        next_ms = iso_min(next_ms, tick_lane(peer, lane, now_ms, is_suspended));
    peer->has_ticked = true;
    peer->has_told_suspended = is_suspended;
    return next_ms;
}

void iso_peer_abort(struct iso_peer *peer, uint32_t culprit) {
    if (peer->has_sent_abort)
        return;
    peer->has_sent_abort = true;
    iso_peer_put(peer, ISO_LANE_CONTROL, ISO_PACKET_ABORT, culprit, 0);
    peer->host->notify(peer, true);
}

void iso_peer_leave(struct iso_peer *peer, const struct iso_testimony *testimony) {
    uint8_t *payload =
        iso_peer_put(peer, ISO_LANE_CONTROL, ISO_PACKET_FAREWELL, testimony ? testimony->thread : 0,
                     testimony ? iso_pack_testimony(testimony, NULL) : 0);
    if (payload && testimony)
        iso_pack_testimony(testimony, payload);
    peer->host->notify(peer, true);
}

void iso_peer_free(struct iso_peer *peer) {
    iso_channels_free(peer);
    for (unsigned lane = 0; lane < ISO_LANES; lane++) {
        iso_queue_free(&peer->lanes[lane].in, peer->host->resize);
        iso_queue_free(&peer->lanes[lane].out, peer->host->resize);
    }
}
