// One call inside a variant. Whatever is out of the ordinary is left to the outside monitor: the
// agent then returns to the program's own instruction, with its registers as they were.
#include "agent.h"
#include "testimony.h"

enum {
    STACK_SIZE = 64 * 1024,
};

_Static_assert(sizeof(struct iso_task) + STACK_SIZE <= AGENT_WORKSPACE_SIZE, "it must fit");

#define TASK_OF(pointer, member)                                                                   \
    ((struct iso_task *)((char *)(pointer) - offsetof(struct iso_task, member)))

static void *pointer_to(uint64_t address) {
    return (void *)(uintptr_t)address; // NOLINT(performance-no-int-to-ptr)
}

// A fault costs a stop at the monitor, and handlers try every null pointer that a call is given.
static size_t read_memory(struct iso_memory *memory, uint64_t address, void *to, size_t size) {
    (void)memory;
    return address ? size - agent_copy(to, pointer_to(address), size) : 0;
}

static size_t write_memory(struct iso_memory *memory, uint64_t address, const void *from,
                           size_t size) {
    (void)memory;
    return address ? size - agent_copy(pointer_to(address), from, size) : 0;
}

static bool is_summoned(const struct iso_task *task) {
    return agent_load(&task->slot->is_summoned);
}

// An interrupted call has had no effect, and is made again outside, where the signal is.
static bool execute(struct iso_task *task, const uint64_t *words, uint64_t *returned) {
    unsigned long native[ISO_MAX_WORDS];
    for (size_t i = 0; i < ISO_MAX_WORDS; i++)
        native[i] = (unsigned long)words[i];
    task->result = agent_run(task->thread.call.number, native, &task->slot->is_summoned);
    *returned = (uint64_t)task->result;
    task->has_run = task->result != -AGENT_EINTR;
    return task->has_run;
}

static void finish(struct iso_task *task, int64_t result, const struct iso_signal *signal) {
    task->has_result = true;
    task->has_signal = signal->number != 0;
    task->result = result;
}

// Only the monitor knows which it is. Any number sends all variants to ask for it.
static struct iso_signal pending_signal(struct iso_task *task) {
    return (struct iso_signal){.number = is_summoned(task) ? ISO_SIGTRAP : 0};
}

static void release(struct iso_task *task) {
    (void)task;
}

static bool is_alive(struct iso_task *task) {
    (void)task;
    return true;
}

static bool is_suspended(struct iso_task *task) {
    return agent_load(&agent_arena(task->desk.index)->is_suspended);
}

// The gate's filter leaves any call that names a process to the monitor.
static bool is_off_limits(struct iso_task *task, int pid) {
    (void)task, (void)pid;
    return false;
}

// A thread passes its own tickets in order, so it waits for none that could still come.
static bool sleep_in_vain(struct iso_task *task, unsigned ms) {
    (void)task, (void)ms;
    return false;
}

// NOLINTNEXTLINE(readability-non-const-parameter): other backends change them
static bool find_private(struct iso_task *task, bool from_root, char *path, int *error) {
    (void)task, (void)from_root, (void)path, (void)error;
    return false;
}

static uint64_t lend(struct iso_task *task, const void *data, size_t size) {
    return size <= sizeof task->loan ? (uintptr_t)__builtin_memcpy(task->loan, data, size) : 0;
}

static uint64_t known_class(const struct iso_task *task, int descriptor) {
    bool is_listed = (unsigned)descriptor < AGENT_DESCRIPTORS;
    return is_listed ? (uint64_t)task->tables->descriptors[descriptor] << 32 : 0;
}

static uint64_t descriptor_class(struct iso_task *task, int descriptor) {
    uint64_t class = known_class(task, descriptor);
    return class ? class : (uint64_t)AGENT_ASK_FOR(CLASS, (unsigned)descriptor) << 32;
}

static void log_line(struct iso_task *task, const char *message) {
    (void)task;
    AGENT_ASK_FOR(LOG, (uintptr_t)message);
}

static void *no_memory(void *memory, size_t size) {
    (void)memory, (void)size;
    return NULL;
}

static const struct iso_backend backend = {
    .release = release,
    .execute = execute,
    .finish = finish,
    .pending_signal = pending_signal,
    .is_alive = is_alive,
    .is_suspended = is_suspended,
    .is_off_limits = is_off_limits,
    .sleep = sleep_in_vain,
    .find_private = find_private,
    .lend = lend,
    .descriptor_class = descriptor_class,
    .log = log_line,
    .resize = no_memory,
};

// The monitor refuses a private file. And only it can tell which signals a call's mask admits.
static bool needs_monitor(const struct iso_call *call) {
    const struct iso_operation *operation = &iso_operations[call->form->operation];
    for (unsigned i = 0; i < operation->count; i++) {
        const struct iso_argument *argument = &operation->arguments[i];
        const struct iso_type *type = &iso_types[argument->type];
        if ((argument->kind == ISO_KIND_FD && call->values[i] == ISO_CLASS_PRIVATE) ||
            (type->is_scalar && type->fields[0].kind == ISO_KIND_WAIT_MASK && call->natives[i]))
            return true;
    }
    return call->in_memory; // which the gate's filter cannot see
}

// A follower goes wherever the leader has gone.
static bool is_elsewhere(struct iso_task *task) {
    const struct iso_thread *thread = &task->thread;
    return agent_is_leader(task) &&
           (!thread->rule.is_in_process || thread->rule.run != ISO_RUN_LEADER ||
            is_summoned(task) || needs_monitor(&thread->call));
}

static bool is_private(struct iso_task *task, int descriptor) {
    return known_class(task, descriptor) == ISO_CLASS_PRIVATE;
}

// The monitor may be rewriting the entry for another thread.
static uint64_t cookie(struct iso_task *task, uint64_t token) {
    const volatile struct agent_cookie *entry = &task->tables->cookies[agent_cookie_index(token)];
    uint32_t version = entry->version;
    uint64_t value = entry->value;
    if (version && entry->token == token && entry->version == version)
        return value;
    AGENT_ASK_FOR(COOKIE, (uintptr_t)&token);
    return token;
}

static const struct iso_split split = {is_elsewhere, agent_catch_up, .is_private = is_private,
                                       .cookie = cookie};

// A leader that has stopped itself is past all harm, and must live to say why.
static void raise_abort(struct iso_abort *abort) {
    if (!agent_is_leader(TASK_OF(abort, abort)))
        AGENT_ASK_FOR(ABORT, 0);
}

static void testify(struct iso_task *task) {
    struct iso_testimony *testimony = (void *)task->loan;
    _Static_assert(sizeof *testimony <= sizeof task->loan, "it must fit");
    uint8_t *packed = task->thread.scratch.native;
    iso_testify(testimony, task->thread.id, &task->thread);
    AGENT_ASK_FOR(TESTIFY, (uintptr_t)packed, iso_pack_testimony(testimony, packed));
    __builtin_trap();
}

// The workspace may hold what another thread or the parent has left. Most of it is buffers.
static void prepare(struct iso_task *task) {
    const struct agent_desk *desk = &task->desk;
    if (iso_policy_load(&task->policy, agent_at(AGENT_POLICY_AT), desk->policy_size))
        __builtin_trap();
    task->memory = (struct iso_memory){read_memory, write_memory};
    task->abort.raise = raise_abort;
    task->slot = &agent_arena(desk->index)->slots[desk->slot];
    task->habits = (struct agent_habits){0};
    task->variant = (struct iso_variant){
        .index = desk->index,
        .count = desk->count,
        .abi = iso_abis[sizeof(long) == sizeof(uint64_t) ? ISO_ABI_X86_64 : ISO_ABI_I386],
        .policy = &task->policy,
        .backend = &backend,
        .split = &split,
        .abort = &task->abort,
        .lag_ms = desk->lag_ms,
        .root = "",
        .has_narrow_variant = desk->has_narrow_variant,
        .counts = task->slot->counts,
        .order.reached = agent_load(&task->slot->tickets),
    };
    int32_t pid = (int32_t)desk->leader_pid;
    task->process = (struct iso_process){.variant = &task->variant, .pid = pid, .leader_pid = pid};

    struct iso_thread *thread = &task->thread;
    __builtin_memset(thread, 0, offsetof(struct iso_thread, frame.payload));
    thread->theirs_sequence = 0;
    thread->process = &task->process;
    thread->task = task;
    thread->memory = &task->memory;
    thread->id = desk->id;
    thread->tid = (int32_t)desk->id;
    agent_open_links(task);
    agent_plan_calls(task);
    task->desk.is_ready = true;
}

// One by one: a wider load of what has just been stored would wait for all earlier stores.
static void publish_counts(struct iso_task *task) {
    const struct iso_counts *counts = &task->variant.counts;
    volatile struct iso_counts *published = &task->slot->counts;
    published->lockstep_calls = counts->lockstep_calls;
    published->async_calls = counts->async_calls;
    published->in_process_calls = counts->in_process_calls;
    published->replicated_bytes = counts->replicated_bytes;
    published->round_trips = counts->round_trips;
}

// False if the program must make the call itself.
static bool take_call(struct iso_task *task, const struct iso_registers *registers) {
    struct iso_thread *thread = &task->thread;
    uint64_t sequence = thread->sequence;
    task->has_run = task->has_result = task->has_signal = false;
    task->process.has_threads = agent_load(&task->slot->has_threads);
    enum iso_outcome outcome = iso_thread_call(thread, registers);
    agent_publish_tickets(task);
    agent_note_call(task);
    thread->is_stopped = false; // by a closed link, unless there is a finding

    // What has run must not run again, even if a follower has died before it could answer.
    if (task->has_result || task->has_run || thread->has_finding) {
        task->variant.counts.in_process_calls++;
        publish_counts(task);
        if (thread->has_finding)
            testify(task);
        return true;
    }
    if (outcome == ISO_ELSEWHERE || thread->sequence != sequence)
        agent_store(&task->slot->has_declined, true);
    thread->sequence = sequence;
    task->variant.counts = task->slot->counts;
    return false;
}

void agent_serve(struct iso_task *task, struct agent_registers *registers) {
    struct agent_desk *desk = &task->desk;
    const struct agent_tables *tables = task->tables = agent_at(AGENT_TABLES_AT);
    bool is_sent = desk->arrival.is_sent;
    uint32_t number = (uint32_t)registers->number;
    desk->arrival.is_sent = false;
    desk->next = desk->arrival.site;
    if (!is_sent && (number >= AGENT_NUMBERS || !tables->numbers[number]))
        return;
    if (!desk->is_ready)
        prepare(task);

    struct iso_registers call = {is_sent ? desk->arrival.audit_arch : task->variant.abi->audit_arch,
                                 .number = number};
    for (size_t i = 0; i < ISO_MAX_WORDS; i++)
        call.words[i] = registers->words[i];
    if (!take_call(task, &call))
        return;
    registers->number = (unsigned long)task->result;
    desk->result = (uint64_t)task->result;
    desk->next = task->has_signal ? (uintptr_t)agent_signal_point : desk->next + AGENT_CALL_SIZE;
}
