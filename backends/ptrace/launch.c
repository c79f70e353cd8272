#include "launch.h"

#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <sys/ptrace.h>
#include <unistd.h>

#include "child.h"
#include "messages.h"
#include "run.h"

static unsigned short copy_filter(struct sock_filter *filter, const struct iso_task *task) {
    const struct iso_variant *variant = &task->process->variant->core;
    unsigned short count = inprocess_filter(task->run, variant->index, filter);
    struct iso_instruction step;
    for (size_t i = 0; count < BPF_MAXINSNS &&
                       iso_policy_instruction(variant->policy, variant->abi->id, i, &step);
         i++)
        filter[count++] =
            (struct sock_filter){step.code, step.if_true, step.if_false, step.operand};
    return count;
}

// A byte arrives at the gate once the child is traced. With its filter, its calls stop there.
_Noreturn static void become_variant(const struct iso_task *task, const struct child *child,
                                     int gate) {
    struct sock_filter filter[BPF_MAXINSNS];
    unsigned short count = copy_filter(filter, task);
    child_tie_to_monitor(child);
    if (read(gate, &(char){0}, 1) != 1)
        _exit(EXIT_CANNOT_START);
    child_prepare(child);
    child_install_filter(child, &(struct sock_fprog){count, filter});
    child_execute(child);
}

static void start_child(struct iso_task *task, const struct child *child) {
    int gate[2];
    if (pipe2(gate, O_CLOEXEC) != 0)
        fail(EXIT_CANNOT_START, "cannot create a pipe: %s", strerror(errno));
    task->pid = child_fork();
    if (task->pid == 0)
        become_variant(task, child, gate[0]);

    long options = PTRACE_O_EXITKILL | PTRACE_O_TRACESECCOMP | PTRACE_O_TRACEEXEC |
                   PTRACE_O_TRACESYSGOOD | PTRACE_O_TRACEFORK | PTRACE_O_TRACEVFORK |
                   PTRACE_O_TRACECLONE;
    if (ptrace(PTRACE_SEIZE, task->pid, NULL, options) != 0)
        fail(EXIT_CANNOT_START,
             "ptrace is not permitted here (%s); look at kernel.yama.ptrace_scope, a container's "
             "seccomp profile, or a debugger that follows forks",
             strerror(errno));
    if (write(gate[1], "", 1) != 1)
        fail(EXIT_CANNOT_START, "cannot start a variant: %s", strerror(errno));
    close(gate[0]);
    close(gate[1]);
}

static void await_exec(struct iso_task *task, const struct child *child) {
    enum stop stop = task_wait(task, false);
    while (stop == STOP_CALL || stop == STOP_PAUSED)
        stop = task_resume(task, false);
    if (stop != STOP_EXEC)
        child_explain_failure(child);
    const struct program *program = &child->lineup->seats[child->variant].program;
    const char *problem = task_prepare_image(task);
    problem = problem ? problem : task_diversify(task, program->path);
    if (problem)
        fail(EXIT_CANNOT_EXECUTE, "%s %s", program->given, problem);
}

void launch(struct iso_task *task) {
    struct child child = child_plan(task->run->lineup, task->process->variant->core.index);
    start_child(task, &child);
    await_exec(task, &child);
    child_free(&child);
}
