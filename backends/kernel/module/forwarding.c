// Signals to the launcher go on to the program, as if their sender had sent them there.
#include "hooks.h"
#include "run.h"

enum {
    // A signal to a whole group reaches the program itself, and the launcher at about the same
    // time.
    ECHO_MS = 200,
};

UNEXPORTED(kill_pid_info, kill_pid_info);

bool forwarding_look_up(void) {
    return LOOK_UP(kill_pid_info);
}

void process_note_signal(struct task_struct *target, const kernel_siginfo_t *info) {
    rcu_read_lock();
    struct iso_task *task = info->si_code == SI_USER ? task_find(target) : NULL;
    struct process *process = task ? READ_ONCE(task->process) : NULL;
    if (process && info->si_signo > 0 && info->si_signo <= _NSIG)
        process->direct[info->si_signo - 1] =
            (struct direct_signal){info->si_pid, jiffies + msecs_to_jiffies(ECHO_MS)};
    rcu_read_unlock();
}

static struct task_struct *alive(const struct process *process) {
    struct task_struct *first = pid_task(process->pid, PIDTYPE_TGID);
    return first && atomic_read(&first->signal->live) > 0 ? first : NULL;
}

static bool has_first_ended(const struct run *run) {
    const struct process *process;
    list_for_each_entry(process, &run->processes, link)
        if (process->core.variant->index == ISO_LEADER && !process->core.is_child && alive(process))
            return false;
    return true;
}

// A parent that is ending keeps its children until its twins have ended too.
static bool is_orphan(const struct run *run, struct task_struct *task) {
    struct task_struct *parent = rcu_dereference(task->real_parent);
    return task_tgid(parent) == run->launcher || atomic_read(&parent->signal->live) == 0;
}

static void forward(struct process *process, const struct iso_signal *signal) {
    struct direct_signal *direct = &process->direct[signal->number - 1];
    kernel_siginfo_t info = signal_to_info(signal);
    if (direct->sender != signal->sender || !direct->until || time_after(jiffies, direct->until))
        CALL(kill_pid_info)(signal->number, &info, process->pid);
    direct->until = 0;
}

static bool is_own(const struct run *run, pid_t sender) {
    const struct process *process;
    list_for_each_entry(process, &run->processes, link)
        if (process->core.pid == sender)
            return true;
    return false;
}

// To the program's first process, or after that has ended, to the daemons that it has left.
bool run_forward_signal(struct run *run, const struct control_signal *request) {
    spin_lock(&run->lock);
    rcu_read_lock();
    bool is_for_program = !is_own(run, request->signal.sender),
         is_for_daemons = has_first_ended(run);
    struct process *process;
    list_for_each_entry(process, &run->processes, link) {
        struct task_struct *task = alive(process);
        if (!is_for_program || !task || process->core.variant->index != ISO_LEADER ||
            (request->has_reached_group && task_pgrp(task) == task_pgrp(current)))
            continue;
        if (is_for_daemons ? is_orphan(run, task) : !process->core.is_child)
            forward(process, &request->signal);
    }
    rcu_read_unlock();
    spin_unlock(&run->lock);
    return is_for_program;
}
