#include "placement.h"

#include "run.h"

enum {
    // At about this rate, taking turns on one core costs as much as waking others does.
    PERIOD_MS = 10,
    BUSY_CALLS = 20,
    CALM_CALLS = 10,
    // Then the scheduler chooses the core anew, since something else may be bound to this one.
    MAX_PERIODS = 50,
};

static cpu_set_t only(int core) {
    cpu_set_t cores;
    CPU_ZERO(&cores);
    CPU_SET(core, &cores);
    return cores;
}

static bool pin_to(struct pin *pin, pid_t pid, int core) {
    cpu_set_t one = only(core);
    pin->is_set = sched_getaffinity(pid, sizeof pin->before, &pin->before) == 0 &&
                  CPU_ISSET(core, &pin->before) && sched_setaffinity(pid, sizeof one, &one) == 0;
    return pin->is_set;
}

// An affinity that an operator has set meanwhile stays.
static void unpin(struct pin *pin, pid_t pid, int core) {
    cpu_set_t one = only(core), now;
    if (pin->is_set && sched_getaffinity(pid, sizeof now, &now) == 0 && CPU_EQUAL(&now, &one))
        sched_setaffinity(pid, sizeof pin->before, &pin->before);
    pin->is_set = false;
}

// Begins a new period. Only the tasks that have made so many calls in the last one stay.
static void keep_busy_tasks(struct run *run, unsigned least_calls) {
    struct placement *placement = &run->placement;
    bool is_any_kept = false;
    struct iso_task *task;
    LIST_FOREACH(task, &run->tasks, link) {
        if (task->has_ended)
            continue;
        if (task->placement.calls < least_calls)
            unpin(&task->placement.pin, task->pid, placement->core);
        task->placement.calls = 0;
        is_any_kept |= task->placement.pin.is_set;
    }
    placement->review_ms = is_any_kept ? fiber_now_ms() + PERIOD_MS : 0;
    placement->periods = is_any_kept ? placement->periods + 1 : 0;
    if (!is_any_kept)
        unpin(&placement->pin, 0, placement->core);
}

void placement_note_call(struct iso_task *task) {
    struct placement *placement = &task->run->placement;
    if (!placement->review_ms)
        placement->review_ms = fiber_now_ms() + PERIOD_MS;
    if (++task->placement.calls != BUSY_CALLS || task->placement.pin.is_set || placement->holds)
        return;
    if (!placement->pin.is_set) {
        placement->core = sched_getcpu();
        if (placement->core < 0 || !pin_to(&placement->pin, 0, placement->core))
            return;
    }
    pin_to(&task->placement.pin, task->pid, placement->core);
}

uint64_t placement_review(struct run *run) {
    const struct placement *placement = &run->placement;
    if (placement->review_ms && fiber_now_ms() >= placement->review_ms)
        keep_busy_tasks(run, placement->periods < MAX_PERIODS ? CALM_CALLS : UINT_MAX);
    return placement->pin.is_set ? placement->review_ms : FIBER_NEVER;
}

void placement_hold(struct run *run) {
    if (run->placement.holds++ == 0 && run->placement.pin.is_set)
        keep_busy_tasks(run, UINT_MAX);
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
