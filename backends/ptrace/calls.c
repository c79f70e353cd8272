// Running, skipping and injecting calls in a stopped task.
#include <errno.h>
#include <string.h>
#include <sys/ptrace.h>

#include <linux/ptrace.h> // after the libc's header, whose names it redefines

#include "task.h"

static int64_t signed_result(const struct iso_task *task, const struct arch_registers *registers) {
    return (int64_t)iso_extend_sign(arch_result(registers), task->abi->word_size);
}

// From a call's return to the entry of the next, which must be the same instruction again.
static bool step_to_entry(struct iso_task *task) {
    return task_resume(task, true) == STOP_SYSCALL;
}

static enum stop step_on(struct iso_task *task) {
    bool is_waived = notice_waive(task);
    enum stop stop = task_resume(task, true);
    if (is_waived)
        notice_end_waiver(task);
    return stop == STOP_CALL ? task_resume(task, true) : stop;
}

static bool step_to_return(struct iso_task *task, struct arch_registers *registers) {
    return step_on(task) == STOP_SYSCALL && arch_read(task->pid, registers);
}

// From a call's entry to its return, without running it.
static bool skip_to_return(struct iso_task *task) {
    struct arch_registers registers = task->registers;
    arch_skip(&registers);
    arch_write(task->pid, &registers);
    task->has_returned = task->are_registers_stale = true;
    return step_to_return(task, &registers);
}

static void plan_rewind(struct iso_task *task, uint32_t number, const uint64_t *words) {
    task->rewound = task->registers;
    arch_set_call(&task->rewound, task->abi, number, words);
    arch_rewind(&task->rewound);
    task->is_rewinding = true;
}

static void call_again(struct iso_task *task, uint32_t number, const uint64_t *words) {
    plan_rewind(task, number, words);
    arch_write(task->pid, &task->rewound);
}

static void change_call(struct iso_task *task, uint32_t number, const uint64_t *words) {
    struct arch_registers registers = task->registers;
    arch_set_call(&registers, task->abi, number, words);
    arch_write(task->pid, &registers);
}

// Brings the task to the entry of this call, from the entry or the return of its own.
static bool enter(struct iso_task *task, uint32_t number, const uint64_t *words) {
    if (!notice_trade(task))
        return false;
    task->are_registers_stale = true;
    if (!task->has_returned && (!arch_fixes_first_word || words[0] == task->call.words[0])) {
        change_call(task, number, words);
        return true;
    }
    if (!task->has_returned && !skip_to_return(task))
        return false;
    call_again(task, number, words);
    return step_to_entry(task);
}

// A traced task is interrupted even by signals that it ignores. Returns whether this call was,
// and then has it at its entry again.
static bool repeat_after_eintr(struct iso_task *task, const uint64_t *words) {
    task->was_interrupted = false;
    if (!enter(task, task->call.number, words) || task->was_interrupted)
        return true;
    return !skip_to_return(task); // the file itself said so
}

// The kernel may bring back the program's own first word, or continue under another number.
static bool await_restart(struct iso_task *task, const uint64_t *words) {
    struct ptrace_syscall_info info = {0};
    task->are_registers_stale = true;
    if (!step_to_entry(task) || ptrace(PTRACE_GET_SYSCALL_INFO, task->pid, sizeof info, &info) < 0)
        return false;
    change_call(task, (uint32_t)info.entry.nr, words);
    return true;
}

static bool run_once(struct iso_task *task, uint64_t *returned) {
    task_raise_held_signals(task);
    task->is_executing = true;
    enum stop stop = step_on(task);
    task->is_executing = false;
    if (stop == STOP_CLONE) {
        unsigned long child = 0;
        task->is_cloning = ptrace(PTRACE_GETEVENTMSG, task->pid, NULL, &child) == 0 &&
                           arch_read(task->pid, &task->registers);
        task->has_returned = false;
        *returned = child;
        return task->is_cloning;
    }
    task->has_returned = stop == STOP_SYSCALL && arch_read(task->pid, &task->registers);
    *returned = arch_result(&task->registers);
    return task->has_returned;
}

bool task_execute(struct iso_task *task, const uint64_t *words, uint64_t *returned) {
    words = words ? words : task->call.words;
    if (!notice_trade(task))
        return false;
    if ((task->has_returned || memcmp(words, task->call.words, sizeof task->call.words) != 0) &&
        !enter(task, task->call.number, words))
        return false;
    // An interruption that the program would not notice is no concern of the other variants.
    while (run_once(task, returned)) {
        int64_t result = signed_result(task, &task->registers);
        if (task->is_cloning || !iso_is_interruption(result) || task_pending_signal(task).number)
            return true;
        if (!iso_is_restart(result) && !repeat_after_eintr(task, words))
            return true;
        if (iso_is_restart(result) && !await_restart(task, words))
            break;
    }
    return false;
}

int64_t task_inject(struct iso_task *task, uint32_t number, const uint64_t *words) {
    struct arch_registers registers;
    if (!enter(task, number, words))
        return -ESRCH;
    task->has_returned = true;
    enum stop stop = step_on(task);
    if (stop == STOP_EXEC) { // nothing of the old registers or memory applies any more
        task->process->inprocess = (struct inprocess_process){0};
        return step_to_return(task, &task->registers) ? 0 : -ESRCH;
    }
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

static void skip(struct iso_task *task, int64_t result) {
    // The kernel restarts only a call that it believes it has made, so the number must go back.
    if (arch_skip_shows || iso_is_restart(result)) {
        task->are_registers_stale = skip_to_return(task);
        return;
    }
    struct arch_registers registers = task->registers;
    arch_skip(&registers);
    arch_set_result(&registers, result);
    arch_write(task->pid, &registers);
}

void task_finish(struct iso_task *task, int64_t result, const struct iso_signal *signal) {
    if (task->notice.is_open && !signal->number && !iso_is_restart(result)) {
        notice_answer(task, result);
        return;
    }
    notice_trade(task);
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
        if (iso_is_restart(result))
            plan_rewind(task, task->call.number, task->call.words);
        arch_set_call(&task->registers, task->abi, task->call.number, task->call.words);
        arch_set_result(&task->registers, result);
        arch_write(task->pid, &task->registers);
    }
    task_expect_signal(task, signal);
    task_release(task);
}

void task_postpone(struct iso_task *task, const struct iso_signal *signal) {
    if (!notice_trade(task) || (arch_skip_shows && !skip_to_return(task)))
        return;
    call_again(task, task->call.number, task->call.words);
    task_expect_signal(task, signal);
    task_release(task);
}
