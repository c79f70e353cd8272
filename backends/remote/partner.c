#include "partner.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "fiber.h"
#include "heap.h"
#include "messages.h"
#include "tls.h"

enum {
    PIECE = 16384,         // the most that a TLS record holds
    PIECES_IN_A_TURN = 16, // so that a busy lane starves neither the other nor the variants
    HEARTBEATS_IN_A_TIMEOUT = 4,
    MIN_HEARTBEAT_MS = 5,
    MAX_HEARTBEAT_MS = 1000,
};

static bool sleep_fiber(void *owner, unsigned ms) {
    (void)owner;
    return fiber_sleep(fiber_now_ms() + ms);
}

static void wake_fiber(void *owner) {
    fiber_wake(owner);
}

static void notify(struct iso_peer *peer, bool is_urgent) {
    struct partner *partner = (struct partner *)peer;
    partner->is_urgent |= is_urgent;
    if (!partner->is_urgent && !partner->has_batch)
        partner->batch_until_ms = fiber_now_ms() + ISO_BATCH_MS;
    partner->has_batch = true;
}

static const struct iso_peer_host host = {sleep_fiber, wake_fiber, notify, heap_resize};

struct partner *partner_create(const char *name, bool leads, uint64_t timeout_ms) {
    struct partner *partner = heap_or_exit(calloc(1, sizeof *partner));
    partner->peer = (struct iso_peer){.host = &host, .leads = leads, .timeout_ms = timeout_ms};
    snprintf(partner->name, sizeof partner->name, "%s", name);
    return partner;
}

void partner_destroy(struct partner *partner, bool is_last) {
    for (unsigned lane = 0; lane < ISO_LANES; lane++)
        partner->streams[lane]->close(partner->streams[lane], is_last);
    iso_peer_free(&partner->peer);
    free(partner);
}

void partner_set_heartbeat(struct partner *partner, uint64_t their_timeout_ms) {
    uint64_t ms = iso_min(their_timeout_ms / HEARTBEATS_IN_A_TIMEOUT, MAX_HEARTBEAT_MS);
    partner->peer.heartbeat_ms = ms < MIN_HEARTBEAT_MS ? MIN_HEARTBEAT_MS : ms;
}

void partners_start(struct lineup *lineup, struct outcome *outcome) {
    for (unsigned i = 0; i < lineup->count; i++) {
        struct partner *partner = lineup->seats[i].partner;
        if (!partner)
            continue;
        memcpy(lineup->seats[i].name, partner->name, sizeof partner->name);
        partner->peer.testimony = &outcome->testimonies[i];
        for (unsigned lane = 0; lane < ISO_LANES; lane++) {
            tls_read_ahead(partner->streams[lane]);
            partner->has_more[lane] = true;
        }
    }
}

// False if the stream has failed.
static bool receive_lane(struct partner *partner, enum iso_lane lane) {
    struct stream *stream = partner->streams[lane];
    ptrdiff_t moved = 1;
    for (unsigned i = 0; i < PIECES_IN_A_TURN && moved > 0; i++) {
        uint8_t *room = iso_peer_inlet(&partner->peer, lane, PIECE);
        moved = room ? stream->receive(stream, room, PIECE) : 0;
        if (moved == STREAM_FAILED)
            return false;
        if (moved > 0) {
            iso_peer_take(&partner->peer, lane, (size_t)moved);
            partner->traffic.received_bytes += (uint64_t)moved;
        }
    }
    partner->has_more[lane] = moved > 0;
    return true;
}

// Its last words, such as an abort, may have come on the other lane.
static void lose(struct partner *partner, enum iso_lane failed) {
    if (failed != ISO_LANE_CONTROL)
        receive_lane(partner, ISO_LANE_CONTROL);
    iso_peer_lose(&partner->peer, partner->streams[failed]->problem);
}

// Returns whether some of it is left.
static bool send_lane(struct partner *partner, enum iso_lane lane) {
    struct stream *stream = partner->streams[lane];
    const uint8_t *data = NULL;
    for (size_t size; (size = iso_peer_outlet(&partner->peer, lane, &data)) > 0;) {
        ptrdiff_t moved = stream->send(stream, data, size);
        if (moved == STREAM_FAILED)
            lose(partner, lane);
        if (moved <= 0)
            return true;
        iso_peer_sent(&partner->peer, lane, (size_t)moved);
        partner->traffic.sent_bytes += (uint64_t)moved;
        partner->traffic.batches += lane == ISO_LANE_DATA;
    }
    return false;
}

struct watch {
    struct partner *partner;
    enum iso_lane lane;
    uint64_t due_ms; // even without an event
};

struct watches {
    uint64_t now_ms, deadline_ms;
    size_t count;
    struct watch each[ISO_LANES * ISO_MAX_VARIANTS];
    struct pollfd events[(ISO_LANES * ISO_MAX_VARIANTS) + 1];
};

static void send_and_watch(struct partner *partner, struct watches *watches) {
    bool is_due =
        partner->is_urgent || (partner->has_batch && partner->batch_until_ms <= watches->now_ms);
    if (is_due)
        partner->is_urgent = partner->has_batch = false;
    if (partner->has_batch)
        watches->deadline_ms = iso_min(watches->deadline_ms, partner->batch_until_ms);
    for (unsigned lane = 0; lane < ISO_LANES; lane++) {
        bool has_output = is_due && send_lane(partner, lane);
        partner->is_urgent |= has_output;
        struct stream_wait wait = partner->streams[lane]->wait(partner->streams[lane], has_output);
        uint64_t due_ms = wait.ms < 0 ? FIBER_NEVER : watches->now_ms + (uint64_t)wait.ms;
        due_ms = partner->has_more[lane] ? 0 : due_ms;
        watches->deadline_ms = iso_min(watches->deadline_ms, due_ms);
        watches->events[watches->count] = wait.event;
        watches->each[watches->count++] = (struct watch){partner, lane, due_ms};
    }
}

bool partners_turn(const struct lineup *lineup, int descriptor, uint64_t deadline_ms,
                   bool is_suspended) {
    struct watches watches;
    watches.now_ms = fiber_now_ms();
    watches.deadline_ms = deadline_ms;
    watches.count = 0;
    for (unsigned i = 0; i < lineup->count; i++) {
        struct partner *partner = lineup->seats[i].partner;
        if (!partner || partner->peer.loss)
            continue;
        uint64_t next_ms = iso_peer_tick(&partner->peer, watches.now_ms, is_suspended);
        send_and_watch(partner, &watches);
        watches.deadline_ms = iso_min(watches.deadline_ms, partner->peer.loss ? 0 : next_ms);
    }

    struct pollfd *own = &watches.events[watches.count];
    *own = (struct pollfd){descriptor, POLLIN, 0};
    uint64_t wait_ms = watches.deadline_ms - iso_min(watches.deadline_ms, watches.now_ms);
    if (poll(watches.events, watches.count + 1,
             fibers_are_ready() ? 0 : (int)iso_min(wait_ms, MAX_HEARTBEAT_MS)) == 0)
        watches.now_ms = fiber_now_ms();
    // The control lane comes first.
    for (size_t i = 0; i < watches.count; i++) {
        const struct watch *watch = &watches.each[i];
        if (((watches.events[i].revents & ~POLLOUT) || watch->due_ms <= watches.now_ms) &&
            !receive_lane(watch->partner, watch->lane))
            lose(watch->partner, watch->lane);
    }
    return own->revents != 0;
}

void partners_leave(const struct lineup *lineup, const struct iso_testimony *testimony) {
    struct iso_peer *leader = &lineup->seats[ISO_LEADER].partner->peer;
    iso_peer_leave(leader, testimony);
    while (!leader->loss)
        partners_turn(lineup, -1, FIBER_NEVER, false);
}

void partners_close(struct lineup *lineup, struct outcome *outcome) {
    for (unsigned i = 0; i < lineup->count; i++) {
        struct partner *partner = lineup->seats[i].partner;
        if (!partner)
            continue;
        outcome->traffic.sent_bytes += partner->traffic.sent_bytes;
        outcome->traffic.received_bytes += partner->traffic.received_bytes;
        outcome->traffic.batches += partner->traffic.batches;
        partner_destroy(partner, true);
        lineup->seats[i].partner = NULL;
    }
}
