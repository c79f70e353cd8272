// Waiting for a twin: on the processor at first, since it usually answers within a microsecond,
// and in the end asleep, so that an idle program costs nothing.
#include "agent.h"

enum {
    // In `pause` instructions, of some tens of nanoseconds each.
    SPIN_BUDGET = 2048,
    LONG_PAUSE = 128,
    CORE_SEGMENT = (15 * 8) + 3,
    DOZE_MS = 10, // longer than a tick, or each sleep would reprogram the timer
    POLL_MS = 1,
    FUTEX_WAIT = 0,
    FUTEX_WAKE = 1,
};

static bool is_always_local(const struct iso_task *task, uint64_t command) {
    const struct iso_abi *abi = task->variant.abi;
    struct iso_call call = {.abi = abi};
    iso_decode(&call, &(struct iso_registers){
                          abi->audit_arch, abi->services[ISO_SERVICE_FUTEX], {0, command}});
    return iso_policy_is_local(&task->policy, call.form->operation);
}

// `int $0x80` can cost twenty times what the vDSO's instruction does. But the filter cannot tell
// the agent's calls through the vDSO from the program's, so it must be one that admits both.
void agent_plan_waits(struct iso_task *task) {
    task->has_quick_waits = task->desk.quick_call && is_always_local(task, FUTEX_WAIT) &&
                            is_always_local(task, FUTEX_WAKE);
}

static long futex(const struct iso_task *task, const _Atomic uint32_t *word, unsigned command,
                  uint32_t value, const long *limit) {
    uint32_t number = task->variant.abi->services[ISO_SERVICE_FUTEX];
    unsigned long words[ISO_MAX_WORDS] = {(uintptr_t)word, command, value, (uintptr_t)limit};
#ifdef __i386__
    if (task->has_quick_waits)
        return agent_call_through(number, words, (uintptr_t)task->desk.quick_call);
#endif
    return agent_call(number, words);
}

void agent_ring(struct iso_task *task, struct agent_slot *slot) {
    task->owes_ring &= slot != task->slot;
    atomic_fetch_add(&slot->bell, 1);
    futex(task, &slot->bell, FUTEX_WAKE, INT32_MAX, NULL);
}

// The kernel keeps it as the limit of a segment, for the vDSO.
static uint32_t current_core(void) {
    uint32_t limit = 0;
    __asm__ volatile("lsl %1, %0" : "+r"(limit) : "r"(CORE_SEGMENT) : "cc");
    return limit;
}

uint32_t agent_note_core(struct iso_task *task) {
    uint32_t core = current_core();
    if (agent_load(&task->slot->core) != core)
        agent_store(&task->slot->core, core);
    return core;
}

// Spinning is in vain if the twin needs this core, and sched_yield seldom hands it over. Each look
// takes a cache line from the twin, so a follower that has not been waited for looks less often.
static bool spin(struct iso_task *task, const struct agent_slot *twin,
                 bool (*has_happened)(const void *), const void *argument) {
    uint32_t core = agent_note_core(task);
    unsigned pauses = task->is_awaited ? 1 : LONG_PAUSE;
    for (unsigned spent = 0; spent < SPIN_BUDGET && agent_load(&twin->core) != core;
         spent += pauses) {
        for (unsigned i = 0; i < pauses; i++)
            __builtin_ia32_pause();
        if (has_happened(argument))
            return true;
    }
    return false;
}

// Returns whether the time has passed.
static bool sleep_on(struct iso_task *task, const struct agent_slot *twin, uint32_t bell,
                     unsigned ms) {
    long limit[] = {ms / 1000, (long)(ms % 1000) * 1000000};
    return futex(task, &twin->bell, FUTEX_WAIT, bell, limit) == -ISO_ETIMEDOUT;
}

bool agent_await(struct iso_task *task, const struct agent_slot *twin,
                 bool (*has_happened)(const void *), const void *argument, unsigned ms) {
    if (task->owes_ring)
        agent_ring(task, task->slot);
    if (!task->is_idle && spin(task, twin, has_happened, argument))
        return true;
    // What is not urgent is sent without a fence, and may miss that this thread falls asleep. So
    // the first sleep is short too.
    static const enum agent_rest stages[] = {AGENT_DOZING, AGENT_ASLEEP, AGENT_ASLEEP};
    const size_t last = ISO_COUNT(stages) - 1;
    for (size_t stage = task->is_idle ? last : 0; stage <= last;) {
        uint32_t bell = agent_load(&twin->bell);
        atomic_store(&task->slot->rest, stages[stage]);
        if (has_happened(argument)) {
            agent_store(&task->slot->rest, AGENT_AWAKE);
            agent_note_core(task);
            task->is_idle = false;
            return true;
        }
        stage += sleep_on(task, twin, bell, stage < last ? DOZE_MS : ms);
    }
    task->is_idle = true;
    return false;
}

struct goal {
    const _Atomic uint32_t *tickets;
    uint32_t last;
    const struct agent_slot *twin; // the likeliest to be in the way
};

static bool is_reached(const void *argument) {
    const struct goal *goal = argument;
    return !agent_is_before(agent_load(goal->tickets), goal->last);
}

// Nobody rings for this, since it is rarely waited for long.
static bool await_goal(struct iso_task *task, struct goal goal, struct agent_slot *leader) {
    if (is_reached(&goal))
        return true;
    agent_ring(task, leader); // a follower may be dozing
    if (spin(task, goal.twin, is_reached, &goal))
        return true;
    for (uint64_t waited_ms = 0; !is_reached(&goal);) {
        if (task->desk.lag_ms && waited_ms >= task->desk.lag_ms)
            return false;
        if (sleep_on(task, task->slot, agent_load(&task->slot->bell), POLL_MS) &&
            !agent_load(&agent_arena(ISO_LEADER)->is_suspended))
            waited_ms += POLL_MS;
    }
    return true;
}

bool agent_catch_up(struct iso_task *task) {
    struct agent_arena *own = agent_arena(ISO_LEADER);
    for (unsigned peer = 1; peer < task->desk.count; peer++) {
        const struct agent_arena *other = agent_arena(peer);
        if (!await_goal(task,
                        (struct goal){&other->tickets, agent_load(&own->tickets),
                                      &other->slots[task->desk.slot]},
                        task->slot))
            return false;
        for (uint32_t i = 0; i < agent_load(&own->slot_count); i++) {
            if (i == task->desk.slot)
                continue;
            struct goal goal = {&other->slots[i].tickets, agent_load(&own->slots[i].tickets),
                                &other->slots[i]};
            if (!await_goal(task, goal, &own->slots[i]))
                return false;
        }
    }
    return true;
}
