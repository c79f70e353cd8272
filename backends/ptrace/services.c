#include "services.h"

#include "heap.h"
#include "messages.h"
#include "proc.h"
#include "run.h"
#include "snapshot.h"

static bool is_suspended(struct iso_task *task) {
    return run_is_suspended(task->run);
}

static bool sleep_until_woken(struct iso_task *task, unsigned ms) {
    task->is_waiting = true;
    uint64_t deadline = fiber_now_ms() + ms;
    while (task->is_waiting && fiber_sleep(deadline))
        continue;
    bool is_woken = !task->is_waiting;
    task->is_waiting = false;
    return is_woken;
}

static void wake_all(struct iso_task *task) {
    struct iso_task *other;
    LIST_FOREACH(other, &task->run->tasks, link) {
        if (other->is_waiting && other->process->variant == task->process->variant) {
            other->is_waiting = false;
            fiber_wake(other->fiber);
        }
    }
}

static bool execute(struct iso_task *task, const uint64_t *words, uint64_t *returned) {
    if (proxy_execute(task, words, returned))
        return true;
    bool would_show = placement_would_show(task);
    if (would_show)
        placement_hold(task->run);
    bool has_run = task_execute(task, words, returned);
    if (would_show)
        placement_resume(task->run);
    if (task->is_leader)
        proxy_note_call(task);
    return has_run;
}

static void log_line(struct iso_task *task, const char *message) {
    (void)task;
    tell(EVENT_REFUSAL, "%s", message);
}

static bool find_static(struct iso_task *task, int descriptor, uint32_t *file) {
    return snapshot_find(task->pid, descriptor, file);
}

static bool read_static(struct iso_task *task, struct iso_static_place place, void *to,
                        size_t size) {
    (void)task;
    return snapshot_read(place, to, size);
}

static uint64_t file_position(struct iso_task *task, int descriptor) {
    return proc_position(task->pid, descriptor);
}

const struct iso_backend ptrace_backend = {
    .release = task_release,
    .execute = execute,
    .finish = task_finish,
    .postpone = task_postpone,
    .inject = task_inject,
    .wait_under_mask = task_wait_under_mask,
    .pending_signal = task_pending_signal,
    .terminate = task_terminate,
    .is_alive = task_is_alive,
    .is_suspended = is_suspended,
    .is_off_limits = task_is_off_limits,
    .sleep = sleep_until_woken,
    .wake_all = wake_all,
    .adopt_child = task_adopt_child,
    .link_child = task_link,
    .start_child = task_start,
    .plan_exec = task_plan_exec,
    .prepare_exec = task_prepare_exec,
    .run_exec = task_run_exec,
    .plan_mapping = task_plan_mapping,
    .open_planned = task_open_planned,
    .read_mapped = task_read_mapped,
    .create_copy = task_create_copy,
    .write_copy = task_write_copy,
    .seal_copy = task_seal_copy,
    .find_private = task_find_private,
    .find_program = task_find_program,
    .lend = task_lend,
    .descriptor_class = task_descriptor_class,
    .find_static = find_static,
    .file_position = file_position,
    .read_static = read_static,
    .descriptor_limit = task_descriptor_limit,
    .close_side_door = task_close_side_door,
    .log = log_line,
    .resize = heap_resize,
};
