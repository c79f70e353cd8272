#include "launch.h"

#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/ptrace.h>
#include <unistd.h>

#include "child.h"
#include "messages.h"
#include "run.h"

struct filters { // shared with the child
    struct sock_fprog plain, noticing;
    int listener; // the child's, or -1
    struct sock_filter steps[2][BPF_MAXINSNS];
};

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

static struct filters *plan_filters(const struct iso_task *task) {
    struct filters *filters =
        mmap(NULL, sizeof *filters, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    if (filters == MAP_FAILED)
        fail(EXIT_CANNOT_START, "out of memory");
    filters->plain = (struct sock_fprog){copy_filter(filters->steps[0], task), filters->steps[0]};
    filters->noticing.filter = filters->steps[1];
    filters->listener = -1;
    notices_plan(task->process->variant, &filters->plain, &filters->noticing);
    return filters;
}

// A byte arrives at the gate once the child is traced. With its filter, its calls stop there.
_Noreturn static void become_variant(const struct child *child, struct filters *filters, int gate) {
    child_tie_to_monitor(child);
    if (read(gate, &(char){0}, 1) != 1)
        _exit(EXIT_CANNOT_START);
    child_prepare(child);
    if (filters->noticing.len > 0)
        filters->listener = notices_install(&filters->noticing);
    if (filters->listener < 0)
        child_install_filter(child, &filters->plain);
    child_execute(child);
}

static void start_child(struct iso_task *task, const struct child *child, struct filters *filters) {
    int gate[2];
    if (pipe2(gate, O_CLOEXEC) != 0)
        fail(EXIT_CANNOT_START, "cannot create a pipe: %s", strerror(errno));
    task->pid = child_fork();
    if (task->pid == 0)
        become_variant(child, filters, gate[0]);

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

static void await_exec(struct iso_task *task, const struct child *child, struct filters *filters) {
    enum stop stop = task_wait(task, false);
    while (stop == STOP_CALL || stop == STOP_PAUSED) {
        if (stop == STOP_CALL && filters->listener >= 0) {
            notices_listen(task, filters->listener); // before the exec closes it
            filters->listener = -1;
        }
        stop = task_resume(task, false);
    }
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
    struct filters *filters = plan_filters(task);
    start_child(task, &child, filters);
    await_exec(task, &child, filters);
    munmap(filters, sizeof *filters);
    child_free(&child);
}
