// A lock-step call waits until the followers have matched all earlier asynchronous calls: those
// outside, and those of every other thread's agent.
#include "agent.h"

struct goal {
    const _Atomic uint32_t *tickets; // a follower's
    uint32_t last;
    _Atomic uint32_t *awaited;
    unsigned follower, slot; // of the thread that is likeliest to be in the way
};

void agent_publish_tickets(struct iso_task *task) {
    struct agent_slot *slot = task->slot;
    uint32_t before = agent_load(&slot->tickets), reached = (uint32_t)task->variant.order.reached;
    if (reached == before)
        return;
    if (agent_is_leader(task)) {
        agent_store(&slot->tickets, reached);
        return;
    }
    atomic_store(&slot->tickets, reached);
    if (agent_passes(before, reached, atomic_load(&task->links[0].peer->awaited)))
        agent_wake(task, &slot->tickets);
    if (agent_passes(before, reached, atomic_load(&slot->awaited)))
        AGENT_ASK_FOR(WAKE, 0);
}

static bool is_reached(const void *argument) {
    const struct goal *goal = argument;
    return !agent_is_before(agent_load(goal->tickets), goal->last);
}

// Another thread may replace the mark by its own, so the sleeps are short.
static bool await_goal(struct iso_task *task, const struct goal *goal) {
    struct agent_arena *own = agent_arena(ISO_LEADER);
    const struct agent_slot *twin = &agent_arena(goal->follower)->slots[goal->slot];
    if (is_reached(goal))
        return true;
    if (agent_load(&twin->rest) != AGENT_AWAKE)
        agent_ring(task, &own->slots[goal->slot]);
    if (agent_linger(task, &(struct agent_wait){twin, is_reached, goal}))
        return true;
    for (uint64_t waited_ms = 0; !task->desk.lag_ms || waited_ms < task->desk.lag_ms;) {
        atomic_store(goal->awaited, goal->last);
        uint32_t reached = atomic_load(goal->tickets);
        if (!agent_is_before(reached, goal->last))
            return true;
        if (agent_sleep(task, goal->tickets, reached, AGENT_DOZE_MS) &&
            !agent_load(&own->is_suspended))
            waited_ms += AGENT_DOZE_MS;
    }
    return false;
}

bool agent_catch_up(struct iso_task *task) {
    struct agent_arena *own = agent_arena(ISO_LEADER);
    for (unsigned peer = 1; peer < task->desk.count; peer++) {
        const struct agent_arena *other = agent_arena(peer);
        struct goal goal = {&other->tickets, agent_load(&own->tickets), &own->awaited, peer,
                            task->desk.slot};
        if (!await_goal(task, &goal))
            return false;
        for (uint32_t i = 0; i < agent_load(&own->slot_count); i++) {
            goal = (struct goal){&other->slots[i].tickets, agent_load(&own->slots[i].tickets),
                                 &own->slots[i].awaited, peer, i};
            if (i != task->desk.slot && !await_goal(task, &goal))
                return false;
        }
    }
    return true;
}
