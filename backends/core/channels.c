// The links of all threads on one data lane.
//
// A sender has credit for one window on each link, so the receiver can always take what arrives,
// and a thread that does not read holds up no other.
#include "peer.h"

enum {
    BATCH_SIZE = 16384,        // so much is worth sending without a wait
    LANE_BACKLOG = 128 * 1024, // data waits while the host has more than this to send
    CREDIT_STEP = ISO_WINDOW / 4,
    MAX_UNCLAIMED = 64, // each may hold a window of data
};

struct iso_channel {
    struct iso_link link; // first, so that its functions can find the channel
    struct iso_channel *next;
    struct iso_peer *peer;
    void *owner; // NULL until it is claimed
    uint32_t number, thread;
    struct iso_queue in;
    size_t credit, consumed; // what this side may send, and what it has yet to give credit for
    bool is_closed;          // by the other side
    bool wants_room;
};

static size_t backlog(const struct iso_peer *peer) {
    return iso_queue_size(&peer->lanes[ISO_LANE_DATA].out);
}

static bool is_over(const struct iso_channel *channel) {
    return channel->is_closed || channel->peer->is_halted;
}

static bool can_send(const struct iso_channel *channel) {
    return channel->credit > 0 && backlog(channel->peer) < LANE_BACKLOG;
}

static void put_count(struct iso_channel *channel, enum iso_packet_kind kind, uint32_t count) {
    uint8_t *payload =
        iso_peer_put(channel->peer, ISO_LANE_DATA, kind, channel->number, sizeof count);
    if (payload)
        iso_put(payload, sizeof count, count);
}

// The engine sends a frame in pieces, and a batch holds many frames, all under one header.
static uint8_t *grow_packet(struct iso_peer *peer, size_t size) {
    struct iso_queue *out = &peer->lanes[ISO_LANE_DATA].out;
    uint8_t *room = iso_queue_reserve(out, size, peer->host->resize);
    if (!room) {
        iso_peer_lose(peer, ISO_PEER_NO_MEMORY);
        return NULL;
    }
    struct iso_packet_header *header = (struct iso_packet_header *)(room - peer->growing_size) - 1;
    out->end += size;
    peer->growing_size += size;
    ISO_PUT(header->size, peer->growing_size);
    return room;
}

static ptrdiff_t send(struct iso_link *link, const void *data, size_t size, unsigned wait_ms) {
    struct iso_channel *channel = (struct iso_channel *)link;
    struct iso_peer *peer = channel->peer;
    while (!is_over(channel) && !can_send(channel)) {
        peer->host->notify(peer, true);
        channel->wants_room = true;
        bool is_woken = peer->host->sleep(channel->owner, wait_ms);
        channel->wants_room = false;
        if (!is_woken)
            return 0;
    }
    if (peer->growing != channel || peer->growing_size == ISO_MAX_PACKET) {
        if (is_over(channel) ||
            !iso_peer_put(peer, ISO_LANE_DATA, ISO_PACKET_DATA, channel->number, 0))
            return ISO_LINK_CLOSED;
        peer->growing = channel;
        peer->growing_size = 0;
    }
    size = iso_min(iso_min(size, channel->credit), ISO_MAX_PACKET - peer->growing_size);
    uint8_t *room = is_over(channel) ? NULL : grow_packet(peer, size);
    if (!room)
        return ISO_LINK_CLOSED;
    __builtin_memcpy(room, data, size);
    channel->credit -= size;
    return (ptrdiff_t)size;
}

// Nothing that a lost peer has said counts any more, not even an acknowledgement.
static ptrdiff_t receive(struct iso_link *link, void *data, size_t size, unsigned wait_ms) {
    struct iso_channel *channel = (struct iso_channel *)link;
    struct iso_peer *peer = channel->peer;
    while (!is_over(channel) && iso_queue_size(&channel->in) == 0)
        if (!peer->host->sleep(channel->owner, wait_ms))
            return 0;
    size = iso_min(size, iso_queue_size(&channel->in));
    if (size == 0 || peer->loss)
        return ISO_LINK_CLOSED;
    __builtin_memcpy(data, iso_queue_front(&channel->in), size);
    iso_queue_drop(&channel->in, size);
    channel->consumed += size;
    if (channel->consumed >= CREDIT_STEP) {
        put_count(channel, ISO_PACKET_CREDIT, (uint32_t)channel->consumed);
        channel->consumed = 0;
        peer->host->notify(peer, true);
    }
    return (ptrdiff_t)size;
}

static void flush(struct iso_link *link, bool is_urgent) {
    struct iso_peer *peer = ((struct iso_channel *)link)->peer;
    peer->host->notify(peer, is_urgent || backlog(peer) >= BATCH_SIZE);
}

static bool has_data(struct iso_link *link) {
    return iso_queue_size(&((struct iso_channel *)link)->in) > 0;
}

static struct iso_channel *create(struct iso_peer *peer, uint32_t number, uint32_t thread) {
    struct iso_channel *channel = peer->host->resize(NULL, sizeof *channel);
    if (!channel)
        return NULL;
    *channel = (struct iso_channel){.link = {send, receive, flush, has_data, .is_remote = true},
                                    .peer = peer,
                                    .number = number,
                                    .thread = thread,
                                    .credit = ISO_WINDOW};
    struct iso_channel **last = &peer->channels;
    while (*last)
        last = &(*last)->next;
    *last = channel;
    peer->last_number = number;
    return channel;
}

static void destroy(struct iso_channel *channel) {
    struct iso_peer *peer = channel->peer;
    struct iso_channel **place = &peer->channels;
    while (*place != channel)
        place = &(*place)->next;
    *place = channel->next;
    peer->growing = NULL;
    iso_queue_free(&channel->in, peer->host->resize);
    peer->host->resize(channel, 0);
}

struct iso_link *iso_peer_link(struct iso_peer *peer, uint32_t thread, void *owner) {
    bool is_first = peer->last_number == 0;
    struct iso_channel *channel =
        peer->leads && !is_first ? peer->channels : create(peer, peer->last_number + 1, thread);
    while (channel && (channel->owner || channel->thread != thread))
        channel = channel->next;
    if (!channel)
        return NULL;
    if (!peer->leads && !is_first)
        put_count(channel, ISO_PACKET_OPEN, thread);
    channel->owner = owner; // only now, since a failure above wakes every owner
    return &channel->link;
}

void iso_peer_unlink(struct iso_link *link) {
    struct iso_channel *channel = (struct iso_channel *)link;
    struct iso_peer *peer = channel->peer;
    iso_peer_put(peer, ISO_LANE_DATA, ISO_PACKET_CLOSE, channel->number, 0);
    destroy(channel);
    peer->host->notify(peer, true);
}

static bool take_open(struct iso_peer *peer, uint32_t number, uint32_t thread) {
    size_t unclaimed = 0, claimed = 0;
    for (const struct iso_channel *channel = peer->channels; channel; channel = channel->next)
        ++*(channel->owner ? &claimed : &unclaimed);
    // Each thread may be creating another.
    if (!peer->leads || number != peer->last_number + 1 || unclaimed >= claimed + MAX_UNCLAIMED)
        return false;
    if (!create(peer, number, thread))
        iso_peer_lose(peer, ISO_PEER_NO_MEMORY);
    return true;
}

static bool take_data(struct iso_channel *channel, const uint8_t *payload, size_t size) {
    if (iso_queue_size(&channel->in) + channel->consumed + size > ISO_WINDOW)
        return false;
    uint8_t *room = iso_queue_reserve(&channel->in, size, channel->peer->host->resize);
    if (!room) {
        iso_peer_lose(channel->peer, ISO_PEER_NO_MEMORY);
        return true;
    }
    __builtin_memcpy(room, payload, size);
    channel->in.end += size;
    return true;
}

static bool take_for_channel(struct iso_channel *channel, enum iso_packet_kind kind,
                             const uint8_t *payload, size_t size) {
    if (channel->is_closed)
        return false;
    if (channel->owner)
        channel->peer->host->wake(channel->owner);
    if (kind == ISO_PACKET_DATA)
        return take_data(channel, payload, size);
    channel->is_closed = kind == ISO_PACKET_CLOSE;
    if (iso_get(payload, size) > ISO_WINDOW - channel->credit)
        return false;
    channel->credit += iso_get(payload, size);
    return true;
}

bool iso_channels_take(struct iso_peer *peer, enum iso_packet_kind kind, uint32_t number,
                       const uint8_t *payload, size_t size) {
    bool has_count = kind == ISO_PACKET_OPEN || kind == ISO_PACKET_CREDIT;
    if (kind > ISO_PACKET_CLOSE ||
        (kind != ISO_PACKET_DATA && size != (has_count ? sizeof(uint32_t) : 0)))
        return false;
    if (kind == ISO_PACKET_HEARTBEAT)
        return true;
    if (kind == ISO_PACKET_OPEN)
        return take_open(peer, number, (uint32_t)iso_get(payload, size));
    struct iso_channel *channel = peer->channels;
    while (channel && channel->number != number)
        channel = channel->next;
    // This side may have closed it while the packet was on its way.
    return !channel || take_for_channel(channel, kind, payload, size);
}

void iso_channels_wake(const struct iso_peer *peer) {
    for (const struct iso_channel *channel = peer->channels; channel; channel = channel->next)
        if (channel->owner && (peer->is_halted || (channel->wants_room && can_send(channel))))
            peer->host->wake(channel->owner);
}

void iso_channels_free(struct iso_peer *peer) {
    while (peer->channels)
        destroy(peer->channels);
}
