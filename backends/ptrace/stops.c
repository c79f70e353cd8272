// How calls arrive: as ptrace stops that the seccomp filter causes, or else as notices.
#include <string.h>
#include <sys/ptrace.h>
#include <sys/wait.h>

#include <linux/ptrace.h> // after the libc's header, whose names it redefines

#include "run.h"

enum {
    SYSCALL_STOP = SIGTRAP | 0x80, // with PTRACE_O_TRACESYSGOOD
};

static void set_suspended(struct iso_task *task, bool is_suspended) {
    task->run->suspended += (int)is_suspended - (int)task->is_suspended;
    task->is_suspended = is_suspended;
}

void task_take_status(struct iso_task *task, int status) {
    set_suspended(task, false);
    proxy_return_loans(task->run);
    task->is_running = task->notice.is_new = task->notice.is_open = false;
    task->status = WIFSTOPPED(status) ? status : 0;
    task->has_ended = !WIFSTOPPED(status);
    if (WIFEXITED(status))
        task->end = (struct iso_end){.code = WEXITSTATUS(status)};
    else if (WIFSIGNALED(status))
        task->end = (struct iso_end){.by_signal = true,
                                     .was_delivered = task->last_delivered == WTERMSIG(status),
                                     .code = WTERMSIG(status)};
    fiber_wake(task->fiber);
    if (task->parent)
        fiber_wake(task->parent->fiber);
}

// A task that has died refuses this, and its end is reported next.
static void resume(struct iso_task *task, bool is_stepping, long signal) {
    if (task->has_ended)
        return;
    inprocess_publish(task);
    proxy_return_loans(task->run);
    placement_note_activity(task->run);
    task->is_running = !is_stepping;
    ptrace(is_stepping ? PTRACE_SYSCALL : PTRACE_CONT, task->pid, NULL, signal);
}

static bool classify(struct iso_task *task, int status, bool is_stepping, enum stop *stop) {
    int signal = WSTOPSIG(status), event = status >> 16;
    if (task->is_rewinding && (event ? event == PTRACE_EVENT_STOP : signal != SYSCALL_STOP))
        arch_mend_rewind(task->pid, &task->rewound);
    task->is_rewinding = false;
    switch (event) {
    case PTRACE_EVENT_SECCOMP:
        *stop = STOP_CALL;
        return true;
    case PTRACE_EVENT_EXEC:
        *stop = STOP_EXEC;
        return true;
    case PTRACE_EVENT_FORK:
    case PTRACE_EVENT_VFORK:
    case PTRACE_EVENT_CLONE:
        *stop = STOP_CLONE;
        return true;
    case PTRACE_EVENT_STOP:
        task->was_interrupted = true;
        *stop = STOP_PAUSED;
        // Job control stops the leader alone. Its followers soon wait for it.
        if (signal != SIGTRAP && task->is_leader) {
            set_suspended(task, true);
            ptrace(PTRACE_LISTEN, task->pid, NULL, NULL);
            return false;
        }
        if (is_stepping)
            resume(task, true, 0);
        return !is_stepping;
    default:
        *stop = STOP_SYSCALL;
        if (signal == SYSCALL_STOP)
            return true;
        task->was_interrupted = true;
        signal =
            inprocess_mend_fault(task, signal) ? 0 : task_filter_signal(task, signal, is_stepping);
        if (!is_stepping)
            inprocess_note_interruption(task);
        resume(task, is_stepping, signal);
        return false;
    }
}

bool task_next_stop(struct iso_task *task, bool is_stepping, enum stop *stop) {
    if (task->notice.is_new) {
        task->notice.is_new = false;
        *stop = STOP_CALL;
        return true;
    }
    int status = task->status;
    task->status = 0;
    *stop = STOP_ENDED;
    return task->has_ended || (status && classify(task, status, is_stepping, stop));
}

enum stop task_wait(struct iso_task *task, bool is_stepping) {
    enum stop stop = STOP_ENDED;
    while (!task_next_stop(task, is_stepping, &stop))
        fiber_sleep(FIBER_NEVER);
    return stop;
}

enum stop task_resume(struct iso_task *task, bool is_stepping) {
    resume(task, is_stepping, 0);
    return task_wait(task, is_stepping);
}

void task_release(struct iso_task *task) {
    task_raise_expected_signals(task);
    if (task->notice.is_open)
        notice_let_run(task);
    else
        resume(task, false, 0);
}

static bool read_stopped_call(struct iso_task *task) {
    struct ptrace_syscall_info info = {0};
    if (ptrace(PTRACE_GET_SYSCALL_INFO, task->pid, sizeof info, &info) < 0 ||
        !arch_read(task->pid, &task->registers))
        return false;
    task->call.audit_arch = arch_is_emulated(info.instruction_pointer) ? 0 : info.arch;
    task->call.number = (uint32_t)info.seccomp.nr;
    memcpy(task->call.words, info.seccomp.args, sizeof task->call.words);
    return true;
}

bool task_read_call(struct iso_task *task) {
    task->has_returned = task->are_registers_stale = task->is_cloning = false;
    task->last_delivered = 0;
    transcript_clear(&task->transcript);
    return task->notice.is_open || read_stopped_call(task);
}

// Only for a task that is in a call, or should be stopped.
bool task_is_alive(struct iso_task *task) {
    if (task->notice.is_open)
        return notice_is_valid(task);
    notice_trade(task); // one that has begun
    unsigned long unused = 0;
    return !task->has_ended && ptrace(PTRACE_GETEVENTMSG, task->pid, NULL, &unused) == 0;
}

// The pid is still this task's, since only the monitor's own loop can release it.
void task_terminate(struct iso_task *task) {
    if (!task->has_ended)
        kill(task->pid, SIGKILL);
}
