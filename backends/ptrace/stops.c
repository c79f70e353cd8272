// How calls arrive: as ptrace stops that the seccomp filter causes.
#include <errno.h>
#include <string.h>
#include <sys/ptrace.h>
#include <sys/wait.h>

#include <linux/ptrace.h> // after the libc's header, whose names it redefines

#include "messages.h"
#include "task.h"

enum {
    SYSCALL_STOP = SIGTRAP | 0x80, // with PTRACE_O_TRACESYSGOOD
};

// A task that has died refuses this, and the next wait reports its end.
static void resume(const struct iso_task *task, bool is_stepping, long signal) {
    ptrace(is_stepping ? PTRACE_SYSCALL : PTRACE_CONT, task->pid, NULL, signal);
}

enum stop task_wait(struct iso_task *task, bool is_stepping) {
    while (!task->has_ended) {
        int status = 0;
        if (waitpid(task->pid, &status, __WALL) < 0) {
            if (errno != EINTR)
                fail(EXIT_CANNOT_START, "cannot wait for a variant: %s", strerror(errno));
            continue;
        }
        int event = status >> 16;
        if (!WIFSTOPPED(status)) {
            task->has_ended = true;
            task->end = WIFEXITED(status) ? (struct iso_end){false, WEXITSTATUS(status)}
                                          : (struct iso_end){true, WTERMSIG(status)};
        } else if (event == PTRACE_EVENT_SECCOMP) {
            return STOP_CALL;
        } else if (event == PTRACE_EVENT_EXEC) {
            return STOP_EXEC;
        } else if (WSTOPSIG(status) == SYSCALL_STOP) {
            return STOP_SYSCALL;
        } else {
            // A job-control stop is not kept: it is the monitor's own that pauses a run.
            int signal = event ? 0 : task_filter_signal(task, WSTOPSIG(status), is_stepping);
            resume(task, is_stepping, signal);
        }
    }
    return STOP_ENDED;
}

enum stop task_resume(struct iso_task *task, bool is_stepping) {
    if (!task->has_ended)
        resume(task, is_stepping, 0);
    return task_wait(task, is_stepping);
}

void task_release(struct iso_task *task) {
    resume(task, false, 0);
}

static bool read_call(struct iso_task *task) {
    struct ptrace_syscall_info info = {0};
    if (ptrace(PTRACE_GET_SYSCALL_INFO, task->pid, sizeof info, &info) < 0 ||
        !arch_read(task->pid, &task->registers))
        return false;
    task->call.audit_arch = arch_is_emulated(info.instruction_pointer) ? 0 : info.arch;
    task->call.number = (uint32_t)info.seccomp.nr;
    memcpy(task->call.words, info.seccomp.args, sizeof task->call.words);
    task->has_returned = task->are_registers_stale = task->is_expected_raised = false;
    return true;
}

bool task_next_call(struct iso_task *task) {
    for (enum stop stop; (stop = task_wait(task, false)) != STOP_ENDED;) {
        if (stop == STOP_CALL && read_call(task))
            return true;
        kill(task->pid, SIGKILL); // it is dying, or has done what no call allows
    }
    return false;
}

bool task_is_alive(struct iso_task *task) {
    unsigned long unused = 0;
    return !task->has_ended && ptrace(PTRACE_GETEVENTMSG, task->pid, NULL, &unused) == 0;
}
