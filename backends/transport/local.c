#include "local.h"

#include <linux/futex.h>
#include <stdatomic.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>
#include <sys/syscall.h>
#include <time.h>
#include <unistd.h>

enum {
    // Powers of two, so that the positions may wrap around.
    DATA_WINDOW = 512 * 1024,
    ACK_WINDOW = 4096,
};

// One thread writes and one reads. Positions count bytes since the start.
struct ring {
    uint8_t *data;
    uint32_t size;
    uint32_t written; // the writer's own; `flushed` is what the reader may see
    _Atomic uint32_t flushed, consumed;
};

struct end {
    struct iso_link link;
    struct end *peer;
    struct ring out;
    _Atomic uint32_t is_sleeping; // a futex
    _Atomic bool is_closed;
};

struct local_pair {
    struct end leader, follower;
    uint8_t data[DATA_WINDOW], acks[ACK_WINDOW];
};

static void wake(struct end *end) {
    if (atomic_load(&end->is_sleeping) && atomic_exchange(&end->is_sleeping, 0))
        syscall(SYS_futex, &end->is_sleeping, FUTEX_WAKE_PRIVATE, 1, NULL, NULL, 0);
}

// Waits until a position of the peer's leaves `stuck`. False if the time passed first.
static bool await(struct end *end, _Atomic uint32_t *position, uint32_t stuck, unsigned wait_ms) {
    struct timespec limit = {wait_ms / 1000, wait_ms % 1000 * 1000000L};
    bool is_in_time = true;
    while (is_in_time) {
        atomic_store(&end->is_sleeping, 1);
        if (atomic_load(position) != stuck || atomic_load(&end->peer->is_closed))
            break;
        syscall(SYS_futex, &end->is_sleeping, FUTEX_WAIT_PRIVATE, 1, &limit, NULL, 0);
        is_in_time = !atomic_load(&end->is_sleeping);
    }
    atomic_store(&end->is_sleeping, 0);
    return is_in_time;
}

static size_t contiguous(const struct ring *ring, uint32_t position, uint32_t available,
                         size_t wanted) {
    uint32_t to_edge = ring->size - (position % ring->size);
    size_t size = available < to_edge ? available : to_edge;
    return wanted < size ? wanted : size;
}

static void flush(struct iso_link *link) {
    struct end *end = (struct end *)link;
    atomic_store(&end->out.flushed, end->out.written);
    wake(end->peer);
}

static ptrdiff_t send(struct iso_link *link, const void *data, size_t size, unsigned wait_ms) {
    struct end *end = (struct end *)link;
    struct ring *ring = &end->out;
    uint32_t full = ring->written - ring->size;
    if (atomic_load(&ring->consumed) == full) {
        flush(link);
        if (!await(end, &ring->consumed, full, wait_ms))
            return 0;
    }
    if (atomic_load(&end->peer->is_closed))
        return ISO_LINK_CLOSED;
    size = contiguous(ring, ring->written, atomic_load(&ring->consumed) - full, size);
    memcpy(ring->data + (ring->written % ring->size), data, size);
    ring->written += (uint32_t)size;
    return (ptrdiff_t)size;
}

static ptrdiff_t receive(struct iso_link *link, void *data, size_t size, unsigned wait_ms) {
    struct end *end = (struct end *)link;
    struct ring *ring = &end->peer->out;
    uint32_t consumed = atomic_load(&ring->consumed);
    if (atomic_load(&ring->flushed) == consumed && !await(end, &ring->flushed, consumed, wait_ms))
        return 0;
    uint32_t available = atomic_load(&ring->flushed) - consumed;
    if (available == 0)
        return ISO_LINK_CLOSED;
    size = contiguous(ring, consumed, available, size);
    memcpy(data, ring->data + (consumed % ring->size), size);
    atomic_store(&ring->consumed, consumed + (uint32_t)size);
    // A writer waits only on a full ring, and is better woken for half of it than for each frame.
    if (available > ring->size / 2 && available - size <= ring->size / 2)
        wake(end->peer);
    return (ptrdiff_t)size;
}

struct local_pair *local_pair_create(void) {
    struct local_pair *pair = calloc(1, sizeof *pair);
    if (!pair)
        return NULL;
    pair->leader.link = pair->follower.link = (struct iso_link){send, receive, flush};
    pair->leader.peer = &pair->follower;
    pair->follower.peer = &pair->leader;
    pair->leader.out.data = pair->data;
    pair->leader.out.size = sizeof pair->data;
    pair->follower.out.data = pair->acks;
    pair->follower.out.size = sizeof pair->acks;
    return pair;
}

struct iso_link *local_pair_leader(struct local_pair *pair) {
    return &pair->leader.link;
}

struct iso_link *local_pair_follower(struct local_pair *pair) {
    return &pair->follower.link;
}

void local_link_close(struct iso_link *link) {
    struct end *end = (struct end *)link;
    flush(link);
    atomic_store(&end->is_closed, true);
    wake(end->peer);
}

void local_pair_destroy(struct local_pair *pair) {
    free(pair);
}
