// The monitor of another machine, once the handshake is over. This does no I/O of its own: a host
// moves the bytes of each lane in and out, and tells it the time.
//
//   peer.c      packets, heartbeats, the abort and the farewell
//   channels.c  one link for each thread, all on the data lane, each with its own window
#ifndef ISOCALL_PEER_H
#define ISOCALL_PEER_H

#include "link.h"
#include "packets.h"
#include "queue.h"
#include "testimony.h"

struct iso_peer;
struct iso_channel;

// As with the engine, the contexts that use one peer must run one at a time.
struct iso_peer_host {
    // Sleeps until `wake` is called with the owner, or sooner. False if the time passed first.
    bool (*sleep)(void *owner, unsigned ms);
    void (*wake)(void *owner);
    // The peer has new output. If it is urgent, someone waits for it; otherwise it may stay for
    // up to ISO_BATCH_MS, so that more can join it.
    void (*notify)(struct iso_peer *, bool is_urgent);
    iso_resize *resize;
};

enum {
    ISO_BATCH_MS = 1,
};

struct iso_lane_state {
    struct iso_queue in, out;
    uint64_t heard_ms, spoke_ms;
    bool has_heard, has_spoken; // since the last tick
};

struct iso_peer {
    // Set by the host, on zeroed memory.
    const struct iso_peer_host *host;
    bool leads;                        // the other side, that is
    uint64_t timeout_ms, heartbeat_ms; // how long it, and this side, may be silent
    struct iso_testimony *testimony;   // where a follower's goes

    // For the host to read.
    const char *loss; // why the peer is lost, or NULL
    bool has_aborted, has_left, is_suspended;
    uint32_t culprit; // the thread that it has aborted for

    // The peer's own.
    struct iso_lane_state lanes[ISO_LANES];
    bool is_halted, has_ticked, has_sent_abort, has_told_suspended;
    struct iso_channel *channels; // oldest first
    uint32_t last_number;
    struct iso_channel *growing; // the last packet of the data lane is its data, and may grow
    size_t growing_size;
};

// Room for `size` bytes that arrive, or NULL if the peer is lost. Then say how many did.
uint8_t *iso_peer_inlet(struct iso_peer *peer, enum iso_lane lane, size_t size);
void iso_peer_take(struct iso_peer *peer, enum iso_lane lane, size_t size);
// How many bytes are waiting to be sent. The host must not yield until it has said how many went.
size_t iso_peer_outlet(struct iso_peer *peer, enum iso_lane lane, const uint8_t **data);
void iso_peer_sent(struct iso_peer *peer, enum iso_lane lane, size_t size);
// Call it after taking what has arrived. Returns the time by which it must be called again.
uint64_t iso_peer_tick(struct iso_peer *peer, uint64_t now_ms, bool is_suspended);
// Closes every link, so that the end of an aborted run does not wait for the data lane.
void iso_peer_halt(struct iso_peer *peer);
// Halts it too. `why` must outlive the peer, and only the first counts.
void iso_peer_lose(struct iso_peer *peer, const char *why);
void iso_peer_free(struct iso_peer *peer);

void iso_peer_abort(struct iso_peer *peer, uint32_t culprit);
// A follower's last word. `testimony` is NULL unless the run was aborted.
void iso_peer_leave(struct iso_peer *peer, const struct iso_testimony *testimony);

// The leader opens a thread's link before the follower can know of the thread, and the follower
// then claims it. The first thread's needs no opening: both sides link it before they take any
// bytes. NULL without memory, or if there is none to claim.
struct iso_link *iso_peer_link(struct iso_peer *peer, uint32_t thread, void *owner);
void iso_peer_unlink(struct iso_link *link);

// Between peer.c and channels.c.
// Adds a packet, and returns the room for its payload; NULL if the peer is lost.
uint8_t *iso_peer_put(struct iso_peer *peer, enum iso_lane lane, enum iso_packet_kind kind,
                      uint32_t number, size_t size);
// False if the protocol does not allow the packet.
bool iso_channels_take(struct iso_peer *peer, enum iso_packet_kind kind, uint32_t number,
                       const uint8_t *payload, size_t size);
void iso_channels_wake(const struct iso_peer *peer);
void iso_channels_free(struct iso_peer *peer);

#define ISO_PEER_NO_MEMORY "there is no memory for its traffic"

#endif
