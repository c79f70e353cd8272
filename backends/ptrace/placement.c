#include "placement.h"

#include <sys/syscall.h>
#include <unistd.h>

#include "run.h"

enum {
    // At about this rate, taking turns on one core costs as much as waking others does.
    PERIOD_MS = 10,
    BUSY_CALLS = 20,
    CALM_CALLS = 10,
    // Then the scheduler chooses the core anew, since something else may be bound to this one.
    MAX_PERIODS = 50,
};

static bool read_affinity(struct pin *pin, pid_t pid) {
    CPU_ZERO(&pin->meanwhile);
    return sched_getaffinity(pid, sizeof pin->before, &pin->before) == 0;
}

static bool set_affinity(struct pin *pin, pid_t pid) {
    pin->is_set = sched_setaffinity(pid, sizeof pin->meanwhile, &pin->meanwhile) == 0;
    return pin->is_set;
}

static bool pin_to_core(struct pin *pin, pid_t pid, int core) {
    if (core < 0 || !read_affinity(pin, pid) || !CPU_ISSET(core, &pin->before))
        return false;
    CPU_SET(core, &pin->meanwhile);
    return set_affinity(pin, pid);
}

// The cores are dealt out to the variants in turn.
static bool pin_to_share(struct pin *pin, pid_t pid, unsigned variant, unsigned count) {
    if (!read_affinity(pin, pid) || CPU_COUNT(&pin->before) < (int)count)
        return false;
    for (unsigned core = 0, dealt = 0; core < CPU_SETSIZE; core++)
        if (CPU_ISSET(core, &pin->before) && dealt++ % count == variant)
            CPU_SET(core, &pin->meanwhile);
    return set_affinity(pin, pid);
}

// An affinity that an operator has set meanwhile stays.
static void unpin(struct pin *pin, pid_t pid) {
    cpu_set_t now;
    if (pin->is_set && sched_getaffinity(pid, sizeof now, &now) == 0 &&
        CPU_EQUAL(&now, &pin->meanwhile))
        sched_setaffinity(pid, sizeof pin->before, &pin->before);
    pin->is_set = false;
}

// So does a policy. musl has no functions for these calls.
static bool change_policy(pid_t pid, int from, int to) {
    return syscall(SYS_sched_getscheduler, pid) == from &&
           syscall(SYS_sched_setscheduler, pid, to, &(struct sched_param){0}) == 0;
}

static bool gather(struct iso_task *task) {
    struct placement *placement = &task->run->placement;
    if (!placement->pin.is_set) {
        placement->core = sched_getcpu();
        if (!pin_to_core(&placement->pin, 0, placement->core))
            return false;
    }
    return pin_to_core(&task->placement.pin, task->pid, placement->core);
}

// Agents see to that themselves.
static bool set_apart(struct iso_task *task) {
    const struct iso_variant *variant = &task->process->variant->core;
    return !task->run->board && !task->run->has_partners && variant->count > 1 &&
           pin_to_share(&task->placement.pin, task->pid, variant->index, variant->count);
}

static void move(struct iso_task *task, enum placing place) {
    struct task_placement *own = &task->placement;
    if (own->place == place)
        return;
    unpin(&own->pin, task->pid);
    if (own->is_batch)
        change_policy(task->pid, SCHED_BATCH, SCHED_OTHER);
    bool is_placed = place != PLACE_FREE && (place == PLACE_GATHERED ? gather : set_apart)(task);
    own->place = is_placed ? place : PLACE_FREE;
    task->run->placement.has_placed |= is_placed;
    // A batch task does not preempt the monitor, for whose turn its twins would have to wait.
    own->is_batch = is_placed && task->run->notices.are_taken &&
                    change_policy(task->pid, SCHED_OTHER, SCHED_BATCH);
}

static enum placing nowhere(const struct iso_task *task) {
    (void)task;
    return PLACE_FREE;
}

static enum placing gathered_or_free(const struct iso_task *task) {
    return task->placement.place == PLACE_GATHERED ? PLACE_GATHERED : PLACE_FREE;
}

static enum placing by_its_pace(const struct iso_task *task) {
    const struct task_placement *own = &task->placement;
    if (own->place == PLACE_GATHERED && own->calls >= CALM_CALLS)
        return PLACE_GATHERED;
    return own->calls > 0 ? PLACE_APART : PLACE_FREE;
}

static void begin_period(struct run *run, enum placing (*choose)(const struct iso_task *)) {
    struct placement *placement = &run->placement;
    bool has_gathered = false;
    placement->has_placed = false;
    struct iso_task *task;
    LIST_FOREACH(task, &run->tasks, link) {
        if (task->has_ended)
            continue;
        move(task, choose(task));
        task->placement.calls = 0;
        has_gathered |= task->placement.place == PLACE_GATHERED;
        placement->has_placed |= task->placement.place != PLACE_FREE;
    }
    placement->review_ms = placement->has_placed ? fiber_now_ms() + PERIOD_MS : 0;
    placement->periods = has_gathered ? placement->periods + 1 : 0;
    if (!has_gathered)
        unpin(&placement->pin, 0);
}

// A task that has made no call, and has no place, may be asleep without the monitor knowing.
static bool is_asleep(const struct run *run) {
    const struct iso_task *task;
    LIST_FOREACH(task, &run->tasks, link)
    if (task->is_running && (task->placement.calls > 0 || task->placement.place != PLACE_FREE))
        return false;
    return true;
}

static void review(struct run *run) {
    struct placement *placement = &run->placement;
    if (placement->holds || placement->periods >= MAX_PERIODS) {
        begin_period(run, nowhere);
    } else if (is_asleep(run)) {
        begin_period(run, gathered_or_free);
        placement->review_ms = 0;
    } else {
        begin_period(run, by_its_pace);
    }
}

void placement_note_activity(struct run *run) {
    if (!run->placement.review_ms)
        run->placement.review_ms = fiber_now_ms() + PERIOD_MS;
}

void placement_note_call(struct iso_task *task) {
    placement_note_activity(task->run);
    if (++task->placement.calls == BUSY_CALLS && !task->run->placement.holds)
        move(task, PLACE_GATHERED);
}

uint64_t placement_review(struct run *run) {
    const struct placement *placement = &run->placement;
    if (placement->review_ms && fiber_now_ms() >= placement->review_ms)
        review(run);
    return placement->has_placed && placement->review_ms ? placement->review_ms : FIBER_NEVER;
}

void placement_hold(struct run *run) {
    if (run->placement.holds++ == 0 && (run->placement.has_placed || run->placement.pin.is_set))
        begin_period(run, nowhere);
}

void placement_resume(struct run *run) {
    run->placement.holds--;
}

// A call can reach an affinity only by naming a process or by making one. Waiting for one does not.
bool placement_would_show(const struct iso_task *task) {
    const struct iso_thread *thread = &task->thread;
    const struct iso_operation *operation = &iso_operations[thread->call.form->operation];
    bool names_process = false;
    for (unsigned i = 0; i < operation->count; i++)
        names_process |= operation->arguments[i].kind == ISO_KIND_PID;
    return thread->rule.hook == ISO_HOOK_CLONE ||
           (names_process && thread->rule.hook != ISO_HOOK_WAIT);
}
