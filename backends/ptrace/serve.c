// The life of one task, in its own fiber.
#include <sys/ptrace.h>

#include "run.h"

enum {
    RETRY_MS = 5, // after which a signal looks again whether the agent is out of its way
};

// A signal that has waited too long for a call is delivered wherever the variants are.
static void signal_between_calls(struct iso_task *task) {
    struct iso_signal signal = {0};
    if (inprocess_note_interruption(task) || inprocess_is_behind(task)) {
        task->undisturbed_until_ms = fiber_now_ms() + RETRY_MS;
        task_release(task);
        return;
    }
    if (task->is_leader && task_signal_deadline(task) <= fiber_now_ms())
        signal = task_take_held_signal(task);
    if ((signal.number || !task->is_leader) && iso_thread_signal(&task->thread, &signal)) {
        notice_keep_withdrawn_call(task);
        task_expect_signal(task, &signal);
    }
    task_release(task);
}

// When the running task must be interrupted for a signal, or when to ask that again.
static uint64_t pause_deadline(struct iso_task *task) {
    if (inprocess_is_behind(task))
        return fiber_now_ms() + RETRY_MS;
    uint64_t deadline = iso_thread_poll(&task->thread) ? 0 : task_signal_deadline(task);
    return deadline > task->undisturbed_until_ms ? deadline : task->undisturbed_until_ms;
}

// Waits for the running task's next stop, and brings one about if a signal is due.
static enum stop await_stop(struct iso_task *task) {
    enum stop stop = STOP_ENDED;
    for (bool is_pausing = false; !task_next_stop(task, false, &stop);) {
        uint64_t deadline = pause_deadline(task);
        bool is_due = deadline != FIBER_NEVER && deadline <= fiber_now_ms();
        if (is_due && !is_pausing && !task->is_suspended)
            is_pausing = ptrace(PTRACE_INTERRUPT, task->pid, NULL, NULL) == 0;
        if (!task->status && !task->notice.is_new && !task->has_ended)
            fiber_sleep(is_due ? FIBER_NEVER : deadline);
    }
    return stop;
}

// Waits until the task makes a call, and fills in task->call. False if it ends instead.
static bool await_call(struct iso_task *task) {
    for (enum stop stop; (stop = await_stop(task)) != STOP_ENDED;) {
        if (stop == STOP_CALL && task_read_call(task))
            return true;
        if (stop == STOP_PAUSED)
            signal_between_calls(task);
        else if (task_is_alive(task))
            task_terminate(task); // it has done what no call allows
    }
    return false;
}

// Natively the task would not have lived to make this call, so it must not take effect.
static bool dies_before_call(struct iso_task *task) {
    struct iso_signal signal = task_take_fatal_signal(task);
    if (!signal.number || !iso_thread_signal(&task->thread, &signal))
        return false;
    task_postpone(task, &signal);
    return true;
}

// False if the time passed first.
static bool await_death(struct iso_task *task, uint64_t limit_ms) {
    uint64_t deadline = limit_ms ? fiber_now_ms() + limit_ms : FIBER_NEVER;
    while (!task->has_ended && fiber_sleep(deadline))
        continue;
    return task->has_ended;
}

// False if the run stops before the task has ended.
static bool serve_calls(struct iso_task *task) {
    while (!task->may_start && !task->run->is_aborted)
        fiber_sleep(FIBER_NEVER);
    if (!task->may_start)
        return false;
    task->status = 0;
    inprocess_start(task);
    task_release(task);
    while (await_call(task)) {
        placement_note_call(task);
        if (inprocess_answer(task)) {
            if (task->thread.is_stopped)
                return false;
            continue;
        }
        if (!inprocess_is_inside(task) && dies_before_call(task))
            continue;
        enum iso_outcome outcome = iso_thread_call(&task->thread, &task->call);
        if (outcome == ISO_ELSEWHERE)
            inprocess_hand_over(task);
        if (outcome == ISO_ABANDONED && !await_death(task, task->run->lineup->lag_ms)) {
            iso_thread_outlived(&task->thread);
            return false;
        }
        if (outcome == ISO_HALTED)
            return false;
    }
    return true;
}

void task_serve(void *argument) {
    struct iso_task *task = argument;
    struct run *run = task->run;
    if (serve_calls(task) && !run_has_killed(run, task)) {
        inprocess_note_end(task);
        iso_thread_end(&task->thread, task->end);
    }
    inprocess_unlink(task);
    task_unlink(task);
    task->is_done = true;
    run_note_done(run, task);
    await_death(task, 0);
    task->fiber = NULL;
    run->serving--;
    // After a divergence, the report needs it.
    if (!run->is_aborted)
        task_destroy(task);
}
