// Waiting for a twin: on the processor at first, since it usually answers within a microsecond,
// and in the end asleep, so that an idle program costs nothing.
#include "agent.h"

enum {
    SPINS = 64,
    YIELDS = 64,
    DOZE_MS = 1,
    FUTEX_WAIT = 0,
    FUTEX_WAKE = 1,
};

static bool is_always_local(const struct iso_task *task, enum iso_service service,
                            uint64_t command) {
    const struct iso_abi *abi = task->variant.abi;
    struct iso_call call = {.abi = abi};
    iso_decode(&call,
               &(struct iso_registers){abi->audit_arch, abi->services[service], {0, command}});
    return iso_policy_is_local(&task->policy, call.form->operation);
}

// `int $0x80` can cost twenty times what the vDSO's instruction does. But the filter cannot tell
// the agent's calls through the vDSO from the program's, so it must be one that admits both.
void agent_plan_waits(struct iso_task *task) {
    task->has_quick_waits = task->desk.quick_call &&
                            is_always_local(task, ISO_SERVICE_SCHED_YIELD, 0) &&
                            is_always_local(task, ISO_SERVICE_FUTEX, FUTEX_WAIT) &&
                            is_always_local(task, ISO_SERVICE_FUTEX, FUTEX_WAKE);
}

static long call(const struct iso_task *task, enum iso_service service,
                 const unsigned long *words) {
    uint32_t number = task->variant.abi->services[service];
#ifdef __i386__
    if (task->has_quick_waits)
        return agent_call_through(number, words, (uintptr_t)task->desk.quick_call);
#endif
    return agent_call(number, words);
}

#define CALL(task, service, ...)                                                                   \
    call(task, ISO_SERVICE_##service, (unsigned long[ISO_MAX_WORDS]){__VA_ARGS__})

void agent_ring(struct iso_task *task, struct agent_slot *slot) {
    atomic_fetch_add(&slot->bell, 1);
    CALL(task, FUTEX, (uintptr_t)&slot->bell, FUTEX_WAKE, INT32_MAX);
}

static bool spin(struct iso_task *task, bool (*has_happened)(const void *), const void *argument) {
    for (unsigned turn = 0; turn < SPINS + YIELDS; turn++) {
        if (turn < SPINS)
            __builtin_ia32_pause();
        else
            CALL(task, SCHED_YIELD, 0);
        if (has_happened(argument))
            return true;
    }
    return false;
}

// Returns whether the time has passed.
static bool sleep_on(struct iso_task *task, const struct agent_slot *twin, uint32_t bell,
                     unsigned ms) {
    long limit[] = {ms / 1000, (long)(ms % 1000) * 1000000};
    return CALL(task, FUTEX, (uintptr_t)&twin->bell, FUTEX_WAIT, bell, (uintptr_t)limit) ==
           -ISO_ETIMEDOUT;
}

bool agent_await(struct iso_task *task, const struct agent_slot *twin,
                 bool (*has_happened)(const void *), const void *argument, unsigned ms) {
    if (!task->is_idle && spin(task, has_happened, argument))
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
};

static bool is_reached(const void *argument) {
    const struct goal *goal = argument;
    return !agent_is_before(agent_load(goal->tickets), goal->last);
}

// Nobody rings for this, since it is rarely waited for long.
static bool await_goal(struct iso_task *task, struct goal goal, struct agent_slot *leader) {
    if (is_reached(&goal))
        return true;
    if (leader)
        agent_ring(task, leader); // its follower may be dozing
    if (spin(task, is_reached, &goal))
        return true;
    for (uint64_t waited_ms = 0; !is_reached(&goal);) {
        if (task->desk.lag_ms && waited_ms >= task->desk.lag_ms)
            return false;
        if (sleep_on(task, task->slot, agent_load(&task->slot->bell), DOZE_MS) &&
            !agent_load(&agent_arena(ISO_LEADER)->is_suspended))
            waited_ms += DOZE_MS;
    }
    return true;
}

bool agent_catch_up(struct iso_task *task) {
    struct agent_arena *own = agent_arena(ISO_LEADER);
    for (unsigned peer = 1; peer < task->desk.count; peer++) {
        const struct agent_arena *other = agent_arena(peer);
        if (!await_goal(task, (struct goal){&other->tickets, agent_load(&own->tickets)}, NULL))
            return false;
        for (uint32_t i = 0; i < agent_load(&own->slot_count); i++) {
            if (i == task->desk.slot)
                continue;
            struct goal goal = {&other->slots[i].tickets, agent_load(&own->slots[i].tickets)};
            if (!await_goal(task, goal, &own->slots[i]))
                return false;
        }
    }
    return true;
}
