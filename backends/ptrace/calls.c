// Running, skipping and injecting calls in a stopped task.
#include <errno.h>
#include <string.h>
#include <sys/ptrace.h>
#include <sys/wait.h>

#include "task.h"

// The kernel makes the call again, or returns EINTR, once it has dealt with a signal.
static bool is_restart(int64_t result) {
    return iso_is_interruption(result) && result != -EINTR;
}

static int64_t signed_result(const struct iso_task *task, const struct arch_registers *registers) {
    return (int64_t)iso_extend_sign(arch_result(registers), task->abi->word_size);
}

// From a call's return to the entry of the next, which must be the same instruction again.
static bool step_to_entry(struct iso_task *task) {
    return task_resume(task, true) == STOP_SYSCALL;
}

static enum stop step_on(struct iso_task *task) {
    enum stop stop = task_resume(task, true);
    return stop == STOP_CALL ? task_resume(task, true) : stop;
}

static bool step_to_return(struct iso_task *task, struct arch_registers *registers) {
    return step_on(task) == STOP_SYSCALL && arch_read(task->pid, registers);
}

// A traced task is interrupted even by signals that it ignores. Returns whether this call was,
// and then has it at its entry again.
static bool repeat_after_eintr(struct iso_task *task) {
    struct arch_registers registers = task->registers;
    arch_call_again(&registers, task->call.number);
    arch_write(task->pid, &registers);
    task->was_interrupted = false;
    if (!step_to_entry(task) || task->was_interrupted)
        return true;
    // The file itself said so.
    arch_skip(&registers);
    arch_write(task->pid, &registers);
    task->are_registers_stale = true;
    return !step_to_return(task, &registers);
}

static bool run_once(struct iso_task *task, uint64_t *returned) {
    task_raise_held_signals(task);
    task->is_executing = true;
    enum stop stop = step_on(task);
    task->is_executing = false;
    if (stop == STOP_CLONE) {
        unsigned long child = 0;
        task->is_cloning = ptrace(PTRACE_GETEVENTMSG, task->pid, NULL, &child) == 0;
        *returned = child;
        return task->is_cloning;
    }
    task->has_returned = stop == STOP_SYSCALL && arch_read(task->pid, &task->registers);
    *returned = arch_result(&task->registers);
    return task->has_returned;
}

bool task_execute(struct iso_task *task, const uint64_t *words, uint64_t *returned) {
    if (words && memcmp(words, task->call.words, sizeof task->call.words) != 0) {
        arch_set_words(&task->registers, task->abi, words);
        arch_write(task->pid, &task->registers);
        task->are_registers_stale = true;
    }
    // An interruption that the program would not notice is no concern of the other variants.
    while (run_once(task, returned)) {
        int64_t result = signed_result(task, &task->registers);
        if (task->is_cloning || !iso_is_interruption(result) || task_pending_signal(task).number)
            return true;
        if (!is_restart(result) && !repeat_after_eintr(task))
            return true;
        if (is_restart(result) && !step_to_entry(task))
            break;
    }
    return false;
}

int64_t task_inject(struct iso_task *task, uint32_t number, const uint64_t *words) {
    struct arch_registers registers = task->registers;
    (task->has_returned ? arch_call_again : arch_set_number)(&registers, number);
    arch_set_words(&registers, task->abi, words);
    arch_write(task->pid, &registers);
    if (task->has_returned && !step_to_entry(task))
        return -ESRCH;
    task->has_returned = task->are_registers_stale = true;
    enum stop stop = step_on(task);
    if (stop == STOP_EXEC) // nothing of the old registers applies any more
        return step_to_return(task, &task->registers) ? 0 : -ESRCH;
    if (stop != STOP_SYSCALL || !arch_read(task->pid, &registers))
        return -ESRCH;
    return signed_result(task, &registers);
}

// Only the kernel can deliver a signal under one mask and then restore another.
void task_wait_under_mask(struct iso_task *task, uint64_t mask, const struct iso_signal *signal) {
    task_expect_signal(task, signal);
    task_raise_expected_signals(task);
    TASK_SERVICE(task, RT_SIGSUSPEND, mask, sizeof(uint64_t));
}

void task_reap_children(struct iso_task *task) {
    while (TASK_SERVICE(task, WAIT4, UINT32_MAX, 0, WNOHANG | __WALL) > 0)
        continue;
}

static void skip(struct iso_task *task, int64_t result) {
    struct arch_registers registers = task->registers;
    arch_skip(&registers);
    arch_set_result(&registers, result);
    arch_write(task->pid, &registers);
    // The kernel restarts only a call that it believes it has made, so put the number back.
    task->are_registers_stale = is_restart(result) && step_to_return(task, &registers);
}

void task_finish(struct iso_task *task, int64_t result, const struct iso_signal *signal) {
    // The leader's clone has the right result, and after a vfork its return is a long way off.
    if (task->is_cloning && !task->is_leader)
        task->has_returned = step_to_return(task, &task->registers);
    if (task->has_ended)
        return;
    if (!task->has_returned && !task->is_cloning)
        skip(task, result);
    else if (task->has_returned &&
             iso_cut((uint64_t)result ^ arch_result(&task->registers), task->abi->word_size))
        task->are_registers_stale = true;
    if (task->are_registers_stale) {
        arch_set_words(&task->registers, task->abi, task->call.words);
        arch_set_result(&task->registers, result);
        arch_write(task->pid, &task->registers);
    }
    task_expect_signal(task, signal);
    task_release(task);
}

void task_postpone(struct iso_task *task, const struct iso_signal *signal) {
    arch_call_again(&task->registers, task->call.number);
    arch_write(task->pid, &task->registers);
    task_expect_signal(task, signal);
    task_release(task);
}
