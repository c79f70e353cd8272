// Running, skipping and injecting calls in a stopped task.
#include <errno.h>
#include <string.h>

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

static bool step_to_return(struct iso_task *task, struct arch_registers *registers) {
    enum stop stop = task_resume(task, true);
    if (stop == STOP_CALL)
        stop = task_resume(task, true);
    return stop == STOP_SYSCALL && arch_read(task->pid, registers);
}

bool task_execute(struct iso_task *task, const uint64_t *words, uint64_t *returned) {
    if (words && memcmp(words, task->call.words, sizeof task->call.words) != 0) {
        arch_set_words(&task->registers, task->abi, words);
        arch_write(task->pid, &task->registers);
        task->are_registers_stale = true;
    }
    // An interruption that the program would not notice is no concern of the other variants.
    do {
        task_raise_held_signals(task);
        if (!step_to_return(task, &task->registers))
            return false;
        task->has_returned = true;
        *returned = arch_result(&task->registers);
        if (!is_restart(signed_result(task, &task->registers)) || task_pending_signal(task).number)
            return true;
    } while (step_to_entry(task));
    return false;
}

int task_inject(struct iso_task *task, enum iso_service service, int first, int second, int third) {
    struct arch_registers registers = task->registers;
    arch_call_again(&registers, task->abi->services[service]);
    arch_set_words(&registers, task->abi,
                   (uint64_t[ISO_MAX_WORDS]){(uint32_t)first, (uint32_t)second, (uint32_t)third});
    arch_write(task->pid, &registers);
    task->are_registers_stale = true;
    if (!step_to_entry(task) || !step_to_return(task, &registers))
        return -ESRCH;
    return (int)signed_result(task, &registers);
}

// Only the kernel can deliver a signal under one mask and then restore another.
void task_wait_under_mask(struct iso_task *task, uint64_t mask, const struct iso_signal *signal) {
    task_expect_signal(task, signal);
    struct arch_registers registers = task->registers;
    arch_set_number(&registers, task->abi->services[ISO_SERVICE_RT_SIGSUSPEND]);
    arch_set_words(&registers, task->abi, (uint64_t[ISO_MAX_WORDS]){mask, sizeof(uint64_t)});
    arch_write(task->pid, &registers);
    task->has_returned = task->are_registers_stale = step_to_return(task, &registers);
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
    if (task->has_ended)
        return;
    if (!task->has_returned)
        skip(task, result);
    else if (iso_cut((uint64_t)result ^ arch_result(&task->registers), task->abi->word_size))
        task->are_registers_stale = true;
    if (task->are_registers_stale) {
        arch_set_words(&task->registers, task->abi, task->call.words);
        arch_set_result(&task->registers, result);
        arch_write(task->pid, &task->registers);
    }
    task_expect_signal(task, signal);
    task_release(task);
}
