// Running and ending a task's call.
#include "arch.h"
#include "run.h"

// What a call such as ppoll leaves for the way back to the program.
static void restore_mask(void) {
    if (test_and_clear_restore_sigmask())
        sigprocmask(SIG_SETMASK, &current->saved_sigmask, NULL);
}

// Outside the engine. Only a signal that the leader takes with a matched call may cut that short:
// an interruption that the program would not notice is no concern of the other variants.
static int64_t run_through(struct iso_task *task, uint32_t number, const uint64_t *words,
                           bool takes_signal) {
    for (int64_t result = 0;;) {
        task_clear_signals(task, takes_signal);
        if (fatal_signal_pending(current))
            return -EINTR;
        WRITE_ONCE(task->is_executing, takes_signal);
        result = result == -ERESTART_RESTARTBLOCK
                     ? current->restart_block.fn(&current->restart_block)
                     : arch_invoke(task, number, words);
        WRITE_ONCE(task->is_executing, false);
        if ((takes_signal && task_take_signal(task)) || !iso_is_restart(result))
            return result;
        restore_mask();
    }
}

// The child's mark is made where nothing can be allocated.
static bool expect_child(struct iso_task *task) {
    if (task->thread.rule.hook == ISO_HOOK_CLONE && !task->child)
        task->child = task_create(task->variant);
    return task->child || task->thread.rule.hook != ISO_HOOK_CLONE;
}

bool task_execute(struct iso_task *task, const uint64_t *words, uint64_t *returned) {
    bool is_matched = task->thread.sequence != task->sequence;
    task_leave(task);
    int64_t result = -ENOMEM;
    if (expect_child(task))
        result = run_through(task, task->call.number, words ? words : task->call.words,
                             task->is_leader && is_matched);
    task_enter(task);
    *returned = (uint64_t)result;
    // A child is compared even if its parent has died meanwhile.
    return task_is_alive(task) || (task->child && task->child->self);
}

int64_t task_inject(struct iso_task *task, uint32_t number, const uint64_t *words) {
    task_leave(task);
    int64_t result = run_through(task, number, words, false);
    task_enter(task);
    return result;
}

void task_release(struct iso_task *task) {
    task->is_released = true;
}

void task_finish(struct iso_task *task, int64_t result, const struct iso_signal *signal) {
    task->result = result;
    task->taken.number = 0;
    task_expect_signal(task, signal);
    // The kernel restarts a call, and restores a mask, only on its way to a signal.
    if (signal->number || iso_is_interruption(result))
        task_poke(task);
}

void task_postpone(struct iso_task *task, const struct iso_signal *signal) {
    task_finish(task, -ERESTARTNOINTR, signal);
}

// Once the task is poked, this call returns at once, and leaves its mask for the signal.
void task_wait_under_mask(struct iso_task *task, uint64_t mask, const struct iso_signal *signal) {
    (void)signal;
    task_poke(task);
    task_leave(task);
    arch_invoke(task, task->variant->core.abi->services[ISO_SERVICE_RT_SIGSUSPEND],
                (uint64_t[ISO_MAX_WORDS]){mask, sizeof(sigset_t)});
    task_enter(task);
}
