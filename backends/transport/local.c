#include "local.h"

#include <stdlib.h>
#include <string.h>

enum {
    // Powers of two, so that the positions may wrap around.
    DATA_WINDOW = 256 * 1024,
    ACK_WINDOW = 4096,
};

struct ring {
    uint8_t *data;
    uint32_t size;
    uint32_t written, consumed; // bytes since it was last empty
};

struct end {
    struct iso_link link;
    struct pair *pair;
    struct end *peer;
    struct fiber *owner;
    struct ring out;
    bool is_closed;
};

struct pair {
    struct end leader, follower;
    uint8_t data[DATA_WINDOW], acks[ACK_WINDOW];
};

static uint32_t filled(const struct ring *ring) {
    return ring->written - ring->consumed;
}

// Waits while a ring holds exactly `stuck` bytes. False if the time passed first.
static bool await(const struct end *end, const struct ring *ring, uint32_t stuck,
                  unsigned wait_ms) {
    uint64_t deadline_ms = 0;
    while (filled(ring) == stuck && !end->peer->is_closed) {
        deadline_ms = deadline_ms ? deadline_ms : fiber_now_ms() + wait_ms;
        if (!fiber_sleep(deadline_ms))
            return false;
    }
    return true;
}

static size_t contiguous(const struct ring *ring, uint32_t position, uint32_t available,
                         size_t wanted) {
    uint32_t to_edge = ring->size - (position % ring->size);
    size_t size = available < to_edge ? available : to_edge;
    return wanted < size ? wanted : size;
}

static void wake_peer(struct iso_link *link) {
    fiber_wake(((struct end *)link)->peer->owner);
}

static void flush(struct iso_link *link, bool is_urgent) {
    (void)is_urgent;
    wake_peer(link);
}

static bool has_data(struct iso_link *link) {
    return filled(&((struct end *)link)->peer->out) > 0;
}

static ptrdiff_t send(struct iso_link *link, const void *data, size_t size, unsigned wait_ms) {
    struct end *end = (struct end *)link;
    struct ring *ring = &end->out;
    if (filled(ring) == ring->size)
        wake_peer(link);
    if (!await(end, ring, ring->size, wait_ms))
        return 0;
    if (end->peer->is_closed)
        return ISO_LINK_CLOSED;
    size = contiguous(ring, ring->written, ring->size - filled(ring), size);
    memcpy(ring->data + (ring->written % ring->size), data, size);
    ring->written += (uint32_t)size;
    return (ptrdiff_t)size;
}

static ptrdiff_t receive(struct iso_link *link, void *data, size_t size, unsigned wait_ms) {
    struct end *end = (struct end *)link;
    struct ring *ring = &end->peer->out;
    if (!await(end, ring, 0, wait_ms))
        return 0;
    if (filled(ring) == 0)
        return ISO_LINK_CLOSED;
    if (filled(ring) == ring->size)
        wake_peer(link);
    size = contiguous(ring, ring->consumed, filled(ring), size);
    memcpy(data, ring->data + (ring->consumed % ring->size), size);
    ring->consumed += (uint32_t)size;
    // So that a quiet thread touches only the first pages.
    if (filled(ring) == 0)
        ring->written = ring->consumed = 0;
    return (ptrdiff_t)size;
}

struct iso_link *local_link_create(void) {
    struct pair *pair = malloc(sizeof *pair);
    if (!pair)
        return NULL;
    struct iso_link link = {send, receive, flush, has_data, .is_remote = false};
    pair->leader =
        (struct end){link, pair, &pair->follower, .out = {pair->data, .size = DATA_WINDOW}};
    pair->follower =
        (struct end){link, pair, &pair->leader, .out = {pair->acks, .size = ACK_WINDOW}};
    return &pair->leader.link;
}

struct iso_link *local_link_peer(struct iso_link *link) {
    return &((struct end *)link)->peer->link;
}

void local_link_own(struct iso_link *link, struct fiber *owner) {
    ((struct end *)link)->owner = owner;
}

void local_link_close(struct iso_link *link) {
    struct end *end = (struct end *)link;
    end->is_closed = true;
    end->owner = NULL;
    wake_peer(link);
    if (end->peer->is_closed)
        free(end->pair);
}
