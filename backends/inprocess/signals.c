// Signals are delivered outside the agent, as they are without one.
//
// While the monitor holds a signal, the leader is summoned: its agent hands every call back. One
// that is waiting at the gate ends with EINTR, and is handed back too. One that has already run
// returns by way of the signal point, in every variant.
#include <errno.h>
#include <sys/ptrace.h>

#include "board.h"

void inprocess_summon(struct iso_task *task) {
    if (!has_agent(task))
        return;
    slot_of(task)->is_summoned = true;
    if (task->is_running)
        ptrace(PTRACE_INTERRUPT, task->pid, NULL, NULL);
}

bool inprocess_note_interruption(struct iso_task *task) {
    struct arch_registers registers;
    if (!has_agent(task) || !arch_read(task->pid, &registers))
        return false;
    const struct resident *resident = resident_of(task);
    const struct agent_image *image = &resident->image;
    uint64_t at = agent_offset(task, &registers);
    int64_t result = (int64_t)iso_extend_sign(arch_result(&registers), task->abi->word_size);
    bool is_before_call = at >= image->gate && at < image->gate_return;
    if (task->is_leader && board_must_summon(task) &&
        (is_before_call || (at == image->gate_return && iso_is_interruption(result)))) {
        arch_set_instruction_pointer(&registers, resident->base + image->gate_return);
        arch_set_result(&registers, -EINTR);
        arch_skip(&registers);
        arch_write(task->pid, &registers);
    }
    // On its way through the vDSO, only the stack shows whose call it is.
    return at < image->code_end ||
           arch_stack_pointer(&registers) - desk_of(task) < AGENT_WORKSPACE_SIZE;
}

// Where the agent goes on, or 0 if it expects no fault there.
static uint32_t after_fault(const struct agent_image *image, uint64_t at) {
    if (at >= image->copy && at <= image->exact_copy)
        return at == image->exact_copy ? image->copy_end : image->exact_copy;
    return at == image->count ? image->count_end : 0;
}

bool inprocess_mend_fault(struct iso_task *task, int signal) {
    struct arch_registers registers;
    siginfo_t info = {0};
    if (!has_agent(task) || (signal != SIGSEGV && signal != SIGBUS) ||
        ptrace(PTRACE_GETSIGINFO, task->pid, NULL, &info) != 0 || info.si_code <= 0 ||
        !arch_read(task->pid, &registers))
        return false;
    const struct resident *resident = resident_of(task);
    uint32_t next = after_fault(&resident->image, agent_offset(task, &registers));
    if (!next)
        return false;
    arch_set_instruction_pointer(&registers, resident->base + next);
    arch_write(task->pid, &registers);
    return true;
}

// The task has the program's registers, but for the two that its desk keeps.
void serve_signal_point(struct iso_task *task) {
    struct agent_desk desk = {0};
    struct iso_signal signal = {0};
    get_from(task, desk_of(task), &desk, sizeof desk);
    if (task->is_leader && task_signal_deadline(task) != FIBER_NEVER)
        signal = task_take_held_signal(task);
    if (!iso_thread_await_signal(&task->thread, &signal))
        signal.number = 0;
    arch_set_instruction_pointer(&task->registers, desk.arrival.site + AGENT_CALL_SIZE);
    if (!task->thread.is_stopped)
        task_finish(task, (int64_t)desk.result, &signal);
}
