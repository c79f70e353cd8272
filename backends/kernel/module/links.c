// Links between twins on this machine: a ring in each direction, with one writer and one reader.
#include <linux/sched/task.h>
#include <linux/slab.h>

#include "run.h"

enum {
    // Powers of two, so that the positions may wrap around.
    DATA_WINDOW = ISO_WINDOW,
    ACK_WINDOW = 4096,
};

struct ring {
    uint8_t *data;
    uint32_t size;
    uint32_t written;
    uint32_t consumed ____cacheline_aligned_in_smp;
    bool wants_room;
};

struct end {
    struct iso_link link; // first, so that its functions can find the end
    struct pair *pair;
    struct end *peer;
    struct iso_task *owner;   // under the pair's lock, except for that task itself
    struct task_struct *self; // its owner's, with a reference that lasts as long as the pair
    bool is_closed;
    struct list_head unwoken; // in its owner's variant, while its peer is owed a waking
    struct ring out;
};

struct pair {
    spinlock_t lock;
    struct list_head unclaimed; // in the run, until the follower's twin exists
    uint32_t thread;
    unsigned follower_index;
    struct end leader, follower;
    uint8_t acks[ACK_WINDOW];
};

static uint32_t filled(struct ring *ring) {
    return smp_load_acquire(&ring->written) - smp_load_acquire(&ring->consumed);
}

static bool is_over(const struct end *end) {
    return smp_load_acquire(&end->peer->is_closed) || run_has_killed(end->owner->run, end->owner);
}

// Waits while a ring holds exactly `stuck` bytes. False if the time passed first.
static bool await(const struct end *end, struct ring *ring, uint32_t stuck, unsigned wait_ms) {
    while (filled(ring) == stuck && !is_over(end))
        if (!task_await_twin(end->owner, READ_ONCE(end->peer->self), wait_ms))
            return false;
    return true;
}

static size_t contiguous(const struct ring *ring, uint32_t position, uint32_t available,
                         size_t wanted) {
    return iso_min(wanted, iso_min(available, ring->size - (position & (ring->size - 1))));
}

static void wake_peer(struct end *end) {
    list_del_init(&end->unwoken);
    spin_lock(&end->pair->lock);
    if (end->peer->owner)
        task_wake(end->peer->owner);
    spin_unlock(&end->pair->lock);
}

static bool must_take_turns(const struct task_struct *a, const struct task_struct *b) {
    return num_online_cpus() == 1 ||
           (a->nr_cpus_allowed == 1 && b->nr_cpus_allowed == 1 && task_cpu(a) == task_cpu(b));
}

// On the leader's own processor, a follower would only interrupt it at each call. So it sleeps on
// until some thread of the leader has to wait, or its alarm rings.
static void put_off_waking(struct end *end) {
    spin_lock(&end->pair->lock);
    struct iso_task *follower = end->peer->owner;
    if (follower && list_empty(&end->unwoken)) {
        list_add_tail(&end->unwoken, &end->owner->variant->unwoken);
        task_wind_alarm(follower);
    } else if (follower) {
        task_poke_soon(follower);
    }
    spin_unlock(&end->pair->lock);
}

void links_wake_followers(struct variant *variant) {
    while (!list_empty(&variant->unwoken))
        wake_peer(list_first_entry(&variant->unwoken, struct end, unwoken));
}

static void flush(struct iso_link *link, bool is_urgent) {
    (void)is_urgent;
    struct end *end = (struct end *)link;
    const struct task_struct *twin = READ_ONCE(end->peer->self);
    if (end->owner->is_leader && twin && must_take_turns(end->self, twin))
        put_off_waking(end);
    else
        wake_peer(end);
}

static bool has_data(struct iso_link *link) {
    return filled(&((struct end *)link)->peer->out) > 0;
}

static bool await_room(struct end *end, unsigned wait_ms) {
    struct ring *ring = &end->out;
    smp_store_mb(ring->wants_room, true);
    wake_peer(end);
    bool has_room = await(end, ring, ring->size, wait_ms);
    WRITE_ONCE(ring->wants_room, false);
    return has_room;
}

static ptrdiff_t send(struct iso_link *link, const void *data, size_t size, unsigned wait_ms) {
    struct end *end = (struct end *)link;
    struct ring *ring = &end->out;
    if (filled(ring) == ring->size && !await_room(end, wait_ms))
        return 0;
    if (is_over(end))
        return ISO_LINK_CLOSED;
    size = contiguous(ring, ring->written, ring->size - filled(ring), size);
    memcpy(ring->data + (ring->written & (ring->size - 1)), data, size);
    smp_store_release(&ring->written, ring->written + (uint32_t)size);
    return (ptrdiff_t)size;
}

static ptrdiff_t receive(struct iso_link *link, void *data, size_t size, unsigned wait_ms) {
    struct end *end = (struct end *)link;
    struct ring *ring = &end->peer->out;
    if (!await(end, ring, 0, wait_ms))
        return 0;
    if (filled(ring) == 0)
        return ISO_LINK_CLOSED;
    size = contiguous(ring, ring->consumed, filled(ring), size);
    memcpy(data, ring->data + (ring->consumed & (ring->size - 1)), size);
    smp_store_release(&ring->consumed, ring->consumed + (uint32_t)size);
    smp_mb(); // with the one in await_room
    // Not for every few bytes, or the two would take turns at each call.
    if (READ_ONCE(ring->wants_room) && filled(ring) <= ring->size / 2)
        wake_peer(end);
    return (ptrdiff_t)size;
}

static struct iso_link *create(struct iso_task *leader, unsigned follower_index) {
    struct pair *pair = kzalloc(sizeof *pair, GFP_KERNEL_ACCOUNT);
    uint8_t *data = kvmalloc(DATA_WINDOW, GFP_KERNEL_ACCOUNT | __GFP_NOWARN);
    if (!pair || !data) {
        kfree(pair);
        kvfree(data);
        return NULL;
    }
    struct iso_link link = {.send = send, .receive = receive, .flush = flush, .has_data = has_data};
    spin_lock_init(&pair->lock);
    pair->thread = leader->thread.id;
    pair->follower_index = follower_index;
    pair->leader = (struct end){.link = link,
                                .pair = pair,
                                .peer = &pair->follower,
                                .owner = leader,
                                .self = get_task_struct(leader->self),
                                .out = {.data = data, .size = DATA_WINDOW}};
    pair->follower = (struct end){.link = link,
                                  .pair = pair,
                                  .peer = &pair->leader,
                                  .out = {.data = pair->acks, .size = ACK_WINDOW}};
    INIT_LIST_HEAD(&pair->leader.unwoken);
    INIT_LIST_HEAD(&pair->follower.unwoken);
    spin_lock(&leader->run->lock);
    list_add(&pair->unclaimed, &leader->run->unclaimed_links);
    spin_unlock(&leader->run->lock);
    return &pair->leader.link;
}

static void destroy(struct pair *pair) {
    put_task_struct(pair->leader.self);
    if (pair->follower.self)
        put_task_struct(pair->follower.self);
    kvfree(pair->leader.out.data);
    kfree(pair);
}

static struct iso_link *claim(struct iso_task *follower) {
    struct run *run = follower->run;
    struct pair *pair, *found = NULL;
    spin_lock(&run->lock);
    list_for_each_entry(pair, &run->unclaimed_links, unclaimed) {
        if (pair->thread == follower->thread.id &&
            pair->follower_index == follower->variant->core.index) {
            list_del(&pair->unclaimed);
            found = pair;
            break;
        }
    }
    spin_unlock(&run->lock);
    if (!found)
        return NULL;
    spin_lock(&found->lock);
    found->follower.owner = follower;
    WRITE_ONCE(found->follower.self, get_task_struct(follower->self));
    spin_unlock(&found->lock);
    return &found->follower.link;
}

static void close(struct iso_link *link) {
    struct end *end = (struct end *)link;
    list_del(&end->unwoken);
    spin_lock(&end->pair->lock);
    smp_store_release(&end->is_closed, true);
    end->owner = NULL;
    bool is_last = end->peer->is_closed;
    if (end->peer->owner)
        task_wake(end->peer->owner);
    spin_unlock(&end->pair->lock);
    if (is_last)
        destroy(end->pair);
}

static struct iso_link *link_to(struct iso_task *task, unsigned peer) {
    struct partner *partner = task->run->variants[peer].partner;
    if (partner)
        return iso_peer_link(&partner->peer, task->thread.id, task);
    return task->is_leader ? create(task, peer) : claim(task);
}

bool task_link(struct iso_task *task) {
    if (task->is_done)
        return true; // the run is stopping, and nobody would close its links
    struct iso_link **links = task->thread.links;
    if (!task->is_leader)
        return (links[ISO_LEADER] = link_to(task, ISO_LEADER)) != NULL;
    for (unsigned peer = 1; peer < task->run->count; peer++) {
        links[peer] = link_to(task, peer);
        if (!links[peer])
            return false;
    }
    return true;
}

void task_unlink(struct iso_task *task) {
    for (size_t peer = 0; peer < ISO_MAX_VARIANTS; peer++) {
        struct iso_link *link = task->thread.links[peer];
        task->thread.links[peer] = NULL;
        if (link)
            (link->is_remote ? iso_peer_unlink : close)(link);
    }
}

void run_free_links(struct run *run) {
    struct pair *pair, *next;
    list_for_each_entry_safe(pair, next, &run->unclaimed_links, unclaimed)
        destroy(pair);
}
