// A backend that runs nothing, and checks what the engine asks of it.
#include <errno.h>
#include <string.h>

#include "frames.h"

enum {
    LAST_SIGNAL = 64,
    PLAN_SIZE = 24,
    LOAN = 0x10000,
};

static bool leads(const struct iso_task *task) {
    return task->variant.index == ISO_LEADER;
}

static bool goes_wrong(void) {
    return take(&stage.fate, 1) == 1;
}

static int some_error(void) {
    return goes_wrong() ? EACCES : 0;
}

// Every way for a call to take effect comes by here.
static void take_effect(const struct iso_task *task) {
    const struct iso_thread *thread = &task->thread, *twin = &task->twin->thread;
    enum iso_run run = thread->rule.run;
    if (run == ISO_RUN_LOCAL)
        return;
    // No frame makes a variant run what is refused, or a follower run what is the leader's.
    REQUIRE(run != ISO_RUN_REFUSE && !thread->call.refusal && !thread->is_stopped);
    REQUIRE(leads(task) || run == ISO_RUN_ALL);
    if (leads(task) && thread->rule.tier == ISO_TIER_HIGH && !stage.is_tampered) {
        REQUIRE(twin->sequence >= thread->sequence);
        REQUIRE(!twin->has_finding || twin->finding.sequence >= thread->sequence);
        REQUIRE(!twin->finding.argument[0]);
        MILESTONE(true, "a call in lock-step");
    }
}

static void release(struct iso_task *task) {
    take_effect(task);
}

static bool execute(struct iso_task *task, const uint64_t *words, uint64_t *returned) {
    (void)words;
    take_effect(task);
    *returned = task->step->returned;
    if (leads(task))
        task->thread.call.memory = task->thread.memory = &task->step->after.functions;
    task->is_dead |= goes_wrong();
    return !task->is_dead;
}

static void postpone(struct iso_task *task, const struct iso_signal *signal) {
    (void)task;
    REQUIRE(signal->number >= 0 && signal->number <= LAST_SIGNAL);
}

static void finish(struct iso_task *task, int64_t result, const struct iso_signal *signal) {
    (void)result;
    REQUIRE(!task->thread.is_stopped);
    postpone(task, signal);
}

static int64_t inject(struct iso_task *task, uint32_t number, const uint64_t *words) {
    const struct iso_abi *abi = task->variant.abi;
    if (number == abi->services[ISO_SERVICE_FCNTL])
        return (int64_t)words[2]; // the descriptor has moved there
    if (number == abi->services[ISO_SERVICE_CLOSE] || number == abi->services[ISO_SERVICE_WAIT4])
        return 0;
    REQUIRE(task->thread.rule.hook == ISO_HOOK_MAPPING);
    take_effect(task);
    return goes_wrong() ? -EACCES : LOAN;
}

static void wait_under_mask(struct iso_task *task, uint64_t mask, const struct iso_signal *signal) {
    (void)mask;
    postpone(task, signal);
}

static struct iso_signal pending_signal(struct iso_task *task) {
    (void)task;
    return (struct iso_signal){.number = goes_wrong() ? ISO_SIGUSR1 : 0, .code = -1};
}

static void terminate(struct iso_task *task) {
    task->is_dead = true;
}

static bool is_alive(struct iso_task *task) {
    return !task->is_dead;
}

static bool is_suspended(struct iso_task *task) {
    (void)task;
    return false;
}

static bool by_fate(struct iso_task *task, int number) {
    (void)task, (void)number;
    return goes_wrong();
}

static bool sleep_in_vain(struct iso_task *task, unsigned ms) {
    (void)task, (void)ms;
    return false;
}

static void do_nothing(struct iso_task *task) {
    (void)task;
}

// The task stands in for its child as well, which never runs.
static struct iso_thread *adopt_child(struct iso_task *task, int pid, bool is_thread) {
    static struct iso_thread child;
    (void)pid;
    iso_process_free(&task->child);
    task->child.is_child = true;
    child.process = is_thread ? &task->process : &task->child;
    child.task = task;
    child.memory = task->thread.memory;
    return goes_wrong() ? NULL : &child;
}

static bool link_child(struct iso_task *child) {
    (void)child;
    return !goes_wrong();
}

static int plan_exec(struct iso_task *task, const struct iso_exec *exec, struct iso_plan *plan) {
    (void)task, (void)exec;
    memset(plan->data, 0, plan->size = PLAN_SIZE);
    return some_error();
}

static int prepare_exec(struct iso_task *task, const struct iso_exec *exec, struct iso_plan plan) {
    REQUIRE(plan.size <= ISO_CHUNK && strlen(exec->path) < ISO_PATH_MAX);
    int error = some_error();
    task->prepared = error ? 0 : task->thread.sequence;
    return error;
}

static int run_exec(struct iso_task *task, const struct iso_exec *exec, const char **unloaded) {
    (void)exec, (void)unloaded;
    take_effect(task);
    REQUIRE(task->prepared == task->thread.sequence);
    MILESTONE(!leads(task), "an exec");
    return some_error();
}

static int plan_mapping(struct iso_task *task, int descriptor, bool is_shared,
                        struct iso_plan *plan, uint64_t *file_size) {
    (void)descriptor, (void)is_shared;
    *file_size = task->thread.call.words[5] + ISO_CHUNK + take(&stage.fate, 2);
    return plan_exec(task, NULL, plan);
}

static int open_planned(struct iso_task *task, struct iso_plan plan) {
    (void)task;
    REQUIRE(plan.size <= ISO_CHUNK);
    return 0;
}

// Only so much, or one input would take seconds.
static bool read_mapped(struct iso_task *task, int descriptor, uint64_t offset, void *to,
                        size_t size) {
    (void)descriptor;
    memset(to, (int)offset, size);
    return ++task->mapped_chunks <= 4 && !goes_wrong();
}

static int create_copy(struct iso_task *task, uint64_t size) {
    task->copy_size = size;
    return -some_error();
}

static bool write_copy(struct iso_task *task, int copy, uint64_t offset, const void *from,
                       size_t size) {
    (void)from;
    REQUIRE(copy >= 0 && offset <= task->copy_size && size <= task->copy_size - offset);
    return !goes_wrong();
}

static int seal_copy(struct iso_task *task, int copy, bool is_whole) {
    (void)task;
    return is_whole ? copy : -ENOMEM;
}

static bool find_private(struct iso_task *task, bool from_root, char path[ISO_PATH_MAX],
                         int *error) {
    (void)task, (void)from_root, (void)path;
    *error = some_error();
    return !goes_wrong();
}

static bool find_program(struct iso_task *task, char path[ISO_PATH_MAX]) {
    (void)task, (void)path;
    return goes_wrong();
}

static uint64_t lend(struct iso_task *task, const void *data, size_t size) {
    (void)task, (void)data;
    REQUIRE(size <= ISO_CHUNK);
    return goes_wrong() ? 0 : LOAN;
}

static uint64_t descriptor_class(struct iso_task *task, int descriptor) {
    static const uint64_t classes[] = {ISO_CLASS_FILE,   ISO_CLASS_SOCKET,    ISO_CLASS_PIPE,
                                       ISO_CLASS_DEVICE, ISO_CLASS_DIRECTORY, 0};
    (void)task;
    return classes[(unsigned)descriptor % ISO_COUNT(classes)];
}

static bool find_static(struct iso_task *task, int descriptor, uint32_t *file) {
    (void)task;
    *file = (uint32_t)descriptor;
    return !goes_wrong();
}

static uint64_t file_position(struct iso_task *task, int descriptor) {
    (void)task;
    return (uint64_t)descriptor;
}

// Every file holds what the leader has just read.
static bool read_static(struct iso_task *task, struct iso_static_place place, void *to,
                        size_t size) {
    (void)place;
    REQUIRE(size <= ISO_CHUNK);
    memmove(to, (leads(task) ? task : task->twin)->thread.scratch.canonical, size);
    return !goes_wrong();
}

static uint64_t descriptor_limit(struct iso_task *task) {
    (void)task;
    return 8;
}

// No data of a variant or a peer may pose as another line.
static void log_line(struct iso_task *task, const char *message) {
    (void)task;
    for (; *message; message++)
        REQUIRE((uint8_t)*message >= ' ');
    MILESTONE(true, "a refusal");
}

const struct iso_backend mock_backend = {
    .release = release,
    .execute = execute,
    .finish = finish,
    .postpone = postpone,
    .inject = inject,
    .wait_under_mask = wait_under_mask,
    .pending_signal = pending_signal,
    .terminate = terminate,
    .is_alive = is_alive,
    .is_suspended = is_suspended,
    .is_off_limits = by_fate,
    .sleep = sleep_in_vain,
    .wake_all = do_nothing,
    .adopt_child = adopt_child,
    .link_child = link_child,
    .start_child = do_nothing,
    .plan_exec = plan_exec,
    .prepare_exec = prepare_exec,
    .run_exec = run_exec,
    .plan_mapping = plan_mapping,
    .open_planned = open_planned,
    .read_mapped = read_mapped,
    .create_copy = create_copy,
    .write_copy = write_copy,
    .seal_copy = seal_copy,
    .find_private = find_private,
    .find_program = find_program,
    .lend = lend,
    .descriptor_class = descriptor_class,
    .find_static = find_static,
    .file_position = file_position,
    .read_static = read_static,
    .descriptor_limit = descriptor_limit,
    .close_side_door = by_fate,
    .log = log_line,
    .resize = limited_resize,
};
