// The links of one thread. It writes to one ring, which all its twins read.
//
// Each record says how many steps its writer had taken outside. So a follower knows when the
// leader's next call, or the rest of this one, has gone through the monitor: its link is closed.
#include "agent.h"

enum {
    HEADER = sizeof(struct agent_record),
    MAX_RECORD = ISO_CHUNK, // so that a follower can begin while the leader writes the rest
    AHEAD = 2048,
    WAKE_MARK = AGENT_DATA_RING / 4,
};

static uint32_t aligned(uint32_t position) {
    return (position + HEADER - 1) / HEADER * HEADER;
}

// Each side wakes the other whenever it has got through another good part of the ring.
static bool has_passed_mark(uint32_t from, uint32_t to) {
    return (from ^ to) >= WAKE_MARK;
}

static void publish(struct iso_task *task) {
    struct agent_output *output = &task->output;
    if (output->record == output->position)
        return;
    *(struct agent_record *)(output->ring + (output->record & (output->ring_size - 1))) =
        (struct agent_record){agent_load(&task->slot->steps),
                              output->position - output->record - HEADER};
    uint32_t start = output->record;
    output->record = output->position = aligned(output->position);
    agent_store(&task->slot->written, output->position);
    // The twins have read these lines last, and the next call should not wait to get them back.
    for (uint32_t at = start; agent_is_before(at, output->position) && at - start < AHEAD;
         at += AGENT_LINE)
        __builtin_prefetch(output->ring + ((at + AHEAD) & (output->ring_size - 1)), 1);
}

// The first link speaks for all.
static void flush(struct iso_link *link, bool is_urgent) {
    struct iso_task *task = ((struct agent_link *)link)->task;
    if (link != &task->links[0].link)
        return;
    agent_publish_tickets(task);
    uint32_t start = task->output.record;
    publish(task);
    agent_wake_twins(task, is_urgent || has_passed_mark(start, task->output.record));
}

static uint32_t room_left_by(const struct agent_link *link) {
    const struct agent_output *output = &link->task->output;
    // A follower has at most two answers under way, and one that is gone reads no more.
    if (!agent_is_leader(link->task) || agent_load(&link->peer->is_gone))
        return output->ring_size;
    uint32_t unread = output->position - agent_load(&link->peer->consumed);
    return unread < output->ring_size ? (output->ring_size - unread) / HEADER * HEADER : 0;
}

static bool has_room(const void *link) {
    return room_left_by(link) >= MAX_RECORD / 8;
}

// Between two records.
static bool make_room(struct iso_task *task, unsigned wait_ms) {
    uint32_t room = UINT32_MAX;
    for (unsigned i = 0; i < task->link_count; i++) {
        struct agent_link *link = &task->links[i];
        if (!has_room(link)) {
            agent_wake_twins(task, true);
            if (!agent_await(task, &(struct agent_wait){link->peer, has_room, link}, wait_ms))
                return false;
        }
        room = (uint32_t)iso_min(room, room_left_by(link));
    }
    task->output.limit = task->output.position + room;
    return room > HEADER;
}

static ptrdiff_t send(struct iso_link *link, const void *data, size_t size, unsigned wait_ms) {
    struct iso_task *task = ((struct agent_link *)link)->task;
    struct agent_output *output = &task->output;
    if (link != &task->links[0].link)
        return (ptrdiff_t)size;
    if (output->position - output->record >= MAX_RECORD) {
        publish(task);
        agent_wake_twins(task, true);
    }
    if (output->limit - output->position <= HEADER) {
        publish(task);
        if (!make_room(task, wait_ms))
            return 0;
    }
    if (output->record == output->position)
        output->position += HEADER;
    uint32_t at = output->position & (output->ring_size - 1);
    size = iso_min(size, iso_min(output->limit - output->position, output->ring_size - at));
    __builtin_memcpy(output->ring + at, data, size);
    output->position += (uint32_t)size;
    return (ptrdiff_t)size;
}

static bool is_closed(const struct agent_link *link) {
    const struct agent_slot *own = link->task->slot;
    return agent_load(&link->peer->is_gone) ||
           agent_is_before(agent_load(&own->steps), agent_load(&link->peer->steps));
}

static bool has_news(const void *argument) {
    const struct agent_link *link = argument;
    return agent_load(&link->peer->written) != link->position || is_closed(link);
}

// All at once, rather than one line after the other as they are read.
static void prefetch_news(struct agent_link *link) {
    uint32_t end = link->position + (uint32_t)iso_min(link->written - link->position, AHEAD);
    if (link->fetched - link->position > AHEAD + AGENT_LINE)
        link->fetched = link->position / AGENT_LINE * AGENT_LINE;
    for (; agent_is_before(link->fetched, end); link->fetched += AGENT_LINE)
        __builtin_prefetch(link->ring + (link->fetched & (link->ring_size - 1)));
}

// Returns 1, or what `receive` does without data.
static ptrdiff_t open_record(struct agent_link *link, unsigned wait_ms) {
    struct iso_task *task = link->task;
    if (link->written == link->position) {
        agent_publish_tickets(task);
        if (!has_news(link) &&
            !agent_await(task, &(struct agent_wait){link->peer, has_news, link}, wait_ms))
            return 0;
        link->written = agent_load(&link->peer->written);
    }
    if (link->written == link->position)
        return ISO_LINK_CLOSED;
    prefetch_news(link);
    struct agent_record record =
        *(const struct agent_record *)(link->ring + (link->position & (link->ring_size - 1)));
    if (record.steps != agent_load(&task->slot->steps) || record.size == 0 ||
        record.size > link->ring_size)
        return ISO_LINK_CLOSED;
    link->position += HEADER;
    link->record_end = link->position + record.size;
    return 1;
}

static void close_record(struct agent_link *link) {
    struct iso_task *task = link->task;
    link->record_end = link->position = aligned(link->position);
    if (agent_is_leader(task))
        return;
    uint32_t before = agent_load(&task->slot->consumed);
    agent_store(&task->slot->consumed, link->position);
    if (has_passed_mark(before, link->position))
        agent_wake_twins(task, true);
}

static ptrdiff_t receive(struct iso_link *base, void *data, size_t size, unsigned wait_ms) {
    struct agent_link *link = (struct agent_link *)base;
    ptrdiff_t opened = link->position == link->record_end ? open_record(link, wait_ms) : 1;
    if (opened <= 0)
        return opened;
    uint32_t at = link->position & (link->ring_size - 1);
    size = iso_min(size, iso_min(link->record_end - link->position, link->ring_size - at));
    __builtin_memcpy(data, link->ring + at, size);
    link->position += (uint32_t)size;
    if (link->position == link->record_end)
        close_record(link);
    return (ptrdiff_t)size;
}

static void open_link(struct iso_task *task, unsigned peer) {
    struct agent_arena *arena = agent_arena(peer);
    struct agent_slot *slot = &arena->slots[task->desk.slot];
    uint32_t position = agent_load(agent_is_leader(task) ? &slot->written : &task->slot->consumed);
    struct agent_link *link = &task->links[task->link_count++];
    *link = (struct agent_link){
        .link = {.send = send, .receive = receive, .flush = flush},
        .task = task,
        .peer = slot,
        .ring = arena->rings + ((size_t)task->desk.slot * agent_ring_size(peer)),
        .ring_size = agent_ring_size(peer),
        .position = position,
        .record_end = position,
        .written = position,
    };
    task->thread.links[peer] = &link->link;
}

// The slot may have had a life before: in another thread, or before an exec.
void agent_open_links(struct iso_task *task) {
    unsigned index = task->desk.index;
    uint32_t position = agent_load(&task->slot->written);
    task->output = (struct agent_output){
        .ring = agent_arena(index)->rings + ((size_t)task->desk.slot * agent_ring_size(index)),
        .ring_size = agent_ring_size(index),
        .record = position,
        .position = position,
        .limit = position,
    };
    task->link_count = 0;
    for (unsigned peer = 0; peer < task->desk.count; peer++)
        if ((peer == ISO_LEADER) != agent_is_leader(task))
            open_link(task, peer);
}
