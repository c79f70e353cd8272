// Waiting for a twin.
//
// Waking a thread on an idle core costs as much as tens of calls do. So a thread lingers awake
// first, unless its twin needs its core. Busy twins that sleep in turns would stay on that one core
// for ever, so there the follower has the monitor move it.
//
// Each call earns the patience that lingering spends. That bounds what a call can lose, be it to a
// spin in vain or to a yield to a thread that keeps the core. A thread that has run out of patience
// saves up, since only one that outlasts its twin's waking gets both out of sleeping in turns.
#include "agent.h"

enum {
    // In cycles.
    TURN = 1 << 13, // after which it gives way; a yield that takes longer has let another run
    GAIN = 1 << 16,
    MAX_PATIENCE = 1 << 21,
    MAX_DEBT = 1 << 22,

    AWAITED_CALLS = 32,    // after one in lock-step
    CROWDED_WAKINGS = 128, // after which a follower asks for another core
    SETTLING_PAUSES = 64,
};

static uint32_t note_core(struct iso_task *task) {
    uint32_t core = agent_core();
    if (agent_load(&task->slot->core) != core)
        agent_store(&task->slot->core, core);
    return core;
}

static bool shares_core(struct iso_task *task, const struct agent_slot *twin) {
    return note_core(task) == agent_load(&twin->core);
}

// A twin can take long to get a core, and one ring is enough for it.
void agent_wake_twins(struct iso_task *task, bool is_urgent) {
    bool must_ring = false;
    task->habits.has_flushed |= is_urgent;
    for (unsigned i = 0; i < task->link_count; i++) {
        struct agent_link *link = &task->links[i];
        uint32_t rest = agent_load(&link->peer->rest);
        if (rest != link->rung && rest % AGENT_RESTS >= (is_urgent ? AGENT_DOZING : AGENT_ASLEEP)) {
            link->rung = rest;
            must_ring = true;
        }
    }
    if (must_ring) {
        note_core(task);
        agent_ring(task, task->slot);
    }
}

// A flush has no fence, so it may miss a twin that is just falling asleep.
static void wake_missed_twins(struct iso_task *task) {
    if (!task->habits.has_flushed)
        return;
    atomic_thread_fence(memory_order_seq_cst);
    agent_wake_twins(task, true);
    task->habits.has_flushed = false;
}

void agent_note_call(struct iso_task *task) {
    struct agent_habits *habits = &task->habits;
    if (agent_is_leader(task) || task->thread.rule.tier == ISO_TIER_HIGH)
        habits->awaited_calls = AWAITED_CALLS;
    else if (habits->awaited_calls > 0)
        habits->awaited_calls--;
    if (habits->patience < MAX_PATIENCE)
        habits->patience += GAIN;
    else
        habits->is_patient = true;
}

// False if the thread must sleep: a yield seldom hands the core over at once. But followers cannot
// see each other's cores, so for them it is the only way.
static bool give_way(struct iso_task *task, const struct agent_slot *twin, uint32_t now) {
    struct agent_habits *habits = &task->habits;
    wake_missed_twins(task);
    habits->is_crowded = shares_core(task, twin);
    if (habits->is_crowded)
        return false;
    if (task->desk.count > 2 && agent_yield(task))
        habits->is_crowded = agent_cycles() - now > TURN;
    return true;
}

static void pause(unsigned count) {
    for (unsigned i = 0; i < count; i++)
        __builtin_ia32_pause();
}

// A follower that nobody waits for had better doze, and then check many calls in one go.
static uint32_t allowance(const struct agent_habits *habits) {
    if (habits->awaited_calls == 0 || habits->has_no_counter)
        return 0;
    if (habits->is_patient)
        return (uint32_t)habits->patience;
    return habits->is_crowded ? 0 : TURN;
}

bool agent_linger(struct iso_task *task, const struct agent_wait *wait) {
    struct agent_habits *habits = &task->habits;
    uint32_t allowed = allowance(habits), start = allowed ? agent_cycles() : 0, spent = 0;
    habits->has_no_counter |= allowed && !start;
    bool has_happened = false;
    for (uint32_t next_turn = TURN; !has_happened && start && spent < allowed;) {
        if (habits->is_crowded || spent >= next_turn) {
            if (!give_way(task, wait->twin, start + spent))
                break;
            next_turn = agent_cycles() - start + TURN;
        } else {
            pause(1);
        }
        spent = agent_cycles() - start;
        has_happened = wait->has_happened(wait->argument);
    }
    habits->patience -= (int32_t)iso_min(spent, (uint32_t)(habits->patience + MAX_DEBT));
    habits->is_patient &= habits->patience > 0;
    return has_happened;
}

static void note_waking(struct iso_task *task, const struct agent_slot *twin) {
    struct agent_habits *habits = &task->habits;
    habits->is_crowded = shares_core(task, twin);
    if (!habits->is_crowded || agent_is_leader(task) || ++habits->crowded_wakings < CROWDED_WAKINGS)
        return;
    habits->crowded_wakings = 0;
    AGENT_ASK_FOR(MOVE, note_core(task));
    note_core(task);
}

// False if the time passed first.
static bool rest(struct iso_task *task, const struct agent_wait *wait, enum agent_rest depth,
                 unsigned ms) {
    for (;;) {
        uint32_t bell = agent_load(&wait->twin->bell);
        atomic_store(&task->slot->rest, (task->habits.rest += AGENT_RESTS) + depth);
        if (depth == AGENT_ASLEEP)
            pause(SETTLING_PAUSES); // for a flush that has just missed this to be seen
        if (wait->has_happened(wait->argument))
            return true;
        if (agent_sleep(task, &wait->twin->bell, bell, ms))
            return false;
        note_waking(task, wait->twin);
        if (wait->has_happened(wait->argument))
            return true;
    }
}

bool agent_await(struct iso_task *task, const struct agent_wait *wait, unsigned ms) {
    struct agent_habits *habits = &task->habits;
    if (!habits->is_idle && agent_linger(task, wait))
        return true;
    wake_missed_twins(task);
    if (habits->is_idle || !rest(task, wait, AGENT_DOZING, AGENT_DOZE_MS)) {
        habits->patience = 0;
        habits->crowded_wakings = 0;
        habits->is_patient = false;
        habits->is_idle = !rest(task, wait, AGENT_ASLEEP, ms);
    }
    if (!habits->is_idle)
        agent_store(&task->slot->rest, AGENT_AWAKE);
    return !habits->is_idle;
}
