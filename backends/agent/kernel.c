// What the agent itself needs from the kernel, to wait for its twins.
#include "agent.h"

enum {
    FUTEX_WAIT = 0,
    FUTEX_WAKE = 1,
    CORE_SEGMENT = (15 * 8) + 3,
    CORE_BITS = 0xfff, // its node is above them
};

static bool is_local_futex(const struct iso_task *task, uint64_t command) {
    const struct iso_abi *abi = task->variant.abi;
    struct iso_call call = {.abi = abi};
    iso_decode(&call, &(struct iso_registers){
                          abi->audit_arch, abi->services[ISO_SERVICE_FUTEX], {0, command}});
    return iso_policy_is_local(&task->policy, call.form->operation);
}

static const struct iso_syscall *find_local_yield(const struct iso_task *task) {
    const struct iso_abi *abi = task->variant.abi;
    for (size_t i = 0; i < abi->syscall_count; i++)
        if (abi->syscalls[i].form && abi->syscalls[i].form->operation == ISO_OP_SCHED_YIELD)
            return iso_policy_is_local(&task->policy, ISO_OP_SCHED_YIELD) ? &abi->syscalls[i]
                                                                          : NULL;
    return NULL;
}

// The filter admits a futex from the agent's own instruction, and else only what the policy does.
void agent_plan_calls(struct iso_task *task) {
    task->has_local_futex = is_local_futex(task, FUTEX_WAIT) && is_local_futex(task, FUTEX_WAKE);
    task->local_yield = find_local_yield(task);
}

// `int $0x80` can cost twenty times what the vDSO's instruction does.
static long call_locally(const struct iso_task *task, uint32_t number, const unsigned long *words) {
#ifdef __i386__
    if (task->desk.quick_call)
        return agent_call_through(number, words, (uintptr_t)task->desk.quick_call);
#endif
    (void)task;
    return agent_call(number, words);
}

static long futex(const struct iso_task *task, const unsigned long *words) {
    uint32_t number = task->variant.abi->services[ISO_SERVICE_FUTEX];
    return task->has_local_futex ? call_locally(task, number, words) : agent_call(number, words);
}

bool agent_sleep(const struct iso_task *task, const _Atomic uint32_t *word, uint32_t value,
                 unsigned ms) {
    long limit[] = {ms / 1000, (long)(ms % 1000) * 1000000};
    unsigned long words[ISO_MAX_WORDS] = {(uintptr_t)word, FUTEX_WAIT, value, (uintptr_t)limit};
    return futex(task, words) == -ISO_ETIMEDOUT;
}

void agent_wake(const struct iso_task *task, const _Atomic uint32_t *word) {
    futex(task, (unsigned long[ISO_MAX_WORDS]){(uintptr_t)word, FUTEX_WAKE, INT32_MAX});
}

void agent_ring(const struct iso_task *task, struct agent_slot *slot) {
    atomic_fetch_add(&slot->bell, 1);
    agent_wake(task, &slot->bell);
}

bool agent_yield(const struct iso_task *task) {
    if (task->local_yield)
        call_locally(task, task->local_yield->number, (unsigned long[ISO_MAX_WORDS]){0});
    return task->local_yield;
}

// The kernel keeps it as the limit of a segment, for the vDSO.
uint32_t agent_core(void) {
    uint32_t limit = 0;
    __asm__ volatile("lsl %1, %0" : "+r"(limit) : "r"(CORE_SEGMENT) : "cc");
    return limit & CORE_BITS;
}
