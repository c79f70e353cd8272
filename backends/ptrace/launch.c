#include "launch.h"

#include <errno.h>
#include <fcntl.h>
#include <linux/filter.h>
#include <linux/seccomp.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/ptrace.h>
#include <unistd.h>

#include "child.h"
#include "messages.h"
#include "run.h"

// Shared with the child, whose calls stop at the monitor once it has its filter.
struct failure {
    enum exit_status status;
    const char *step;
    int error;
};

struct plan {
    const struct lineup *lineup;
    unsigned variant;
    pid_t monitor;
    int gate[2]; // a byte arrives once the child is traced
    const char **words;
    struct sock_fprog filter;
    struct failure *failure;
};

static unsigned short copy_filter(struct sock_filter *filter, const struct iso_policy *policy,
                                  enum iso_abi_id abi) {
    unsigned short count = 0;
    struct iso_instruction step;
    for (; count < BPF_MAXINSNS && iso_policy_instruction(policy, abi, count, &step); count++)
        filter[count] = (struct sock_filter){step.code, step.if_true, step.if_false, step.operand};
    return count;
}

static void require(const struct plan *plan, bool is_done, enum exit_status status,
                    const char *step) {
    if (is_done)
        return;
    *plan->failure = (struct failure){status, step, errno};
    _exit((int)status);
}

_Noreturn static void become_variant(const struct plan *plan) {
    char go = 0;
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    if (getppid() != plan->monitor || read(plan->gate[0], &go, 1) != 1)
        _exit(EXIT_CANNOT_START);
    require(plan, child_prepare(plan->lineup, plan->variant), EXIT_CANNOT_START,
            "close a follower's descriptors");
    require(plan,
            prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0) == 0 &&
                prctl(PR_SET_SECCOMP, SECCOMP_MODE_FILTER, &plan->filter) == 0,
            EXIT_CANNOT_START, "install the seccomp filter");
    execve(plan->words[0], (char *const *)plan->words + 1, plan->lineup->environment);
    require(plan, false, EXIT_CANNOT_EXECUTE, "execute it");
    __builtin_unreachable();
}

static void start_child(struct iso_task *task, struct plan *plan) {
    if (pipe2(plan->gate, O_CLOEXEC) != 0)
        fail(EXIT_CANNOT_START, "cannot create a pipe: %s", strerror(errno));
    task->pid = fork();
    if (task->pid < 0)
        fail(EXIT_CANNOT_START, "cannot create a process: %s", strerror(errno));
    if (task->pid == 0)
        become_variant(plan);

    long options = PTRACE_O_EXITKILL | PTRACE_O_TRACESECCOMP | PTRACE_O_TRACEEXEC |
                   PTRACE_O_TRACESYSGOOD | PTRACE_O_TRACEFORK | PTRACE_O_TRACEVFORK |
                   PTRACE_O_TRACECLONE;
    if (ptrace(PTRACE_SEIZE, task->pid, NULL, options) != 0)
        fail(EXIT_CANNOT_START,
             "ptrace is not permitted here (%s); look at kernel.yama.ptrace_scope, a container's "
             "seccomp profile, or a debugger that follows forks",
             strerror(errno));
    if (write(plan->gate[1], "", 1) != 1)
        fail(EXIT_CANNOT_START, "cannot start a variant: %s", strerror(errno));
    close(plan->gate[0]);
    close(plan->gate[1]);
}

static void await_exec(struct iso_task *task, const struct program *program,
                       const struct failure *failure) {
    enum stop stop = task_wait(task, false);
    while (stop == STOP_CALL || stop == STOP_PAUSED)
        stop = task_resume(task, false);
    if (stop != STOP_EXEC && failure->step)
        fail(failure->status, "%s: cannot %s: %s", program->given, failure->step,
             strerror(failure->error));
    if (stop != STOP_EXEC)
        fail(EXIT_CANNOT_EXECUTE, "%s: the kernel could not load it", program->given);
    const char *problem = task_prepare_image(task);
    if (problem)
        fail(EXIT_CANNOT_EXECUTE, "%s %s", program->given, problem);
}

void launch(struct iso_task *task) {
    const struct iso_variant *variant = &task->process->variant->core;
    const struct program *program = &task->run->lineup->seats[variant->index].program;
    struct sock_filter filter[BPF_MAXINSNS];
    struct plan plan = {
        .lineup = task->run->lineup,
        .variant = variant->index,
        .monitor = getpid(),
        .words = child_command(task->run->lineup, variant->index),
        .filter = {copy_filter(filter, variant->policy, program->abi), filter},
        .failure = mmap(NULL, sizeof(struct failure), PROT_READ | PROT_WRITE,
                        MAP_SHARED | MAP_ANONYMOUS, -1, 0),
    };
    if (plan.failure == MAP_FAILED)
        fail(EXIT_CANNOT_START, "out of memory");
    start_child(task, &plan);
    await_exec(task, program, plan.failure);
    munmap(plan.failure, sizeof *plan.failure);
    free((void *)plan.words);
}
