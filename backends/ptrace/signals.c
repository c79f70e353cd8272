// Signals reach all variants between the same two matched calls.
//
// A fault is its variant's own, and is delivered at once. Any other signal counts only in the
// leader. If it arrives between calls it is held, and raised again as the next call starts.
// Whatever is pending when a call returns goes to the followers with the result. If no call comes
// in time, every variant is interrupted wherever it is.
#include <stdlib.h>
#include <string.h>
#include <sys/ptrace.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <linux/ptrace.h> // after the libc's header, whose names it redefines

#include "proc.h"
#include "run.h"
#include "signal_info.h"

enum {
    PEEK_BATCH = 16,
    HOLD_MS = 200,
    MAX_HELD = 1 << 16,
    FIRST_QUEUED = 32, // real-time signals queue; the others merge
    // A signal to a whole group reaches the program itself, and the monitor at about the same time.
    ECHO_MS = 200,
};

static uint64_t bit(int number) {
    return UINT64_C(1) << (number - 1);
}

static void raise_in(const struct iso_task *task, int number) {
    if (!task->has_ended)
        syscall(SYS_tgkill, task->process->core.pid, task->pid, number);
}

// Not if a process has sent it.
static bool is_fault(const struct iso_task *task, int number) {
    siginfo_t info = {0};
    return signal_can_be_fault(number) && ptrace(PTRACE_GETSIGINFO, task->pid, NULL, &info) == 0 &&
           info.si_code > 0;
}

static uint64_t stopping(const struct proc_status *status) {
    uint64_t by_default = bit(SIGSTOP) | bit(SIGTSTP) | bit(SIGTTIN) | bit(SIGTTOU);
    return by_default & ~status->caught & ~status->ignored;
}

// The signals that would run no handler and end nothing.
static uint64_t harmless(const struct proc_status *status) {
    uint64_t by_default = bit(SIGCHLD) | bit(SIGCONT) | bit(SIGURG) | bit(SIGWINCH);
    return status->ignored | (by_default & ~status->caught) | stopping(status);
}

static bool is_from_monitor(const siginfo_t *info, int code) {
    return info->si_code == code && info->si_pid == getpid();
}

// Of the original, where the monitor has sent it on.
static struct iso_signal details(const struct iso_task *task, const siginfo_t *info) {
    if (is_from_monitor(info, SI_TKILL) && (task->raised & bit(info->si_signo)))
        return task->details[info->si_signo];
    if (is_from_monitor(info, SI_USER) && task->process->forwarded[info->si_signo].number)
        return task->process->forwarded[info->si_signo];
    return signal_from_info(info);
}

static bool may_take(const struct iso_task *task, const struct held_signal *held) {
    if (held->target || task->process->task_count == 1)
        return !held->target || held->target == task->pid;
    return !(proc_status(task->pid).blocked & bit(held->signal.number));
}

// The kernel avoids a thread that is stopped for the monitor, and may pick one that makes no calls.
static void offer_to_other_threads(const struct iso_task *task) {
    struct iso_task *other;
    LIST_FOREACH(other, &task->run->tasks, link) {
        if (other->process != task->process || other == task)
            continue;
        if (other->is_executing)
            task_raise_held_signals(other);
        inprocess_summon(other);
        fiber_wake(other->fiber);
    }
}

static pid_t target_of(const struct iso_task *task, const siginfo_t *info) {
    return info->si_code == SI_TKILL ? task->pid : 0;
}

static bool merges_with_held(const struct iso_task *task, const siginfo_t *info) {
    const struct process *process = task->process;
    for (size_t i = 0; i < process->held_count && info->si_signo < FIRST_QUEUED; i++)
        if (process->held[i].signal.number == info->si_signo &&
            process->held[i].target == target_of(task, info))
            return true;
    return false;
}

static void hold(struct iso_task *task, const siginfo_t *info) {
    struct process *process = task->process;
    struct held_signal new = {details(task, info), target_of(task, info)};
    struct held_signal *held = process->held_count < MAX_HELD
                                   ? realloc(process->held, (process->held_count + 1) * sizeof new)
                                   : NULL;
    if (!held)
        return;
    // One that has been held before is older than the rest.
    size_t at = is_from_monitor(info, SI_TKILL) ? 0 : process->held_count;
    memmove(held + at + 1, held + at, (process->held_count - at) * sizeof new);
    held[at] = new;
    process->held = held;
    if (process->held_count++ == 0 || (at == 0 && new.signal.number >= FIRST_QUEUED))
        process->held_until_ms = fiber_now_ms() + HOLD_MS;
    if (!new.target && process->task_count > 1)
        offer_to_other_threads(task);
}

static int filter_in_leader(struct iso_task *task, int number) {
    siginfo_t info = {0};
    if (ptrace(PTRACE_GETSIGINFO, task->pid, NULL, &info) != 0)
        return 0;
    struct proc_status status = {.caught = bit(number)};
    // A fast timer would otherwise expire again during each look at /proc, and starve the task.
    if (!merges_with_held(task, &info)) {
        status = proc_status(task->pid);
        if (!(harmless(&status) & bit(number)))
            hold(task, &info);
        // Until the kernel's queue is empty, the program has no chance to make a call.
        if (number >= FIRST_QUEUED && ((status.pending | status.pending_for_process) & bit(number)))
            task->process->held_until_ms = fiber_now_ms() + HOLD_MS;
    }
    task->raised &= ~bit(number);
    return stopping(&status) & bit(number) ? number : 0;
}

// The process that has sent the signal at which a task is stopped, with kill(2); otherwise -1.
static pid_t direct_sender(const struct iso_task *task, int number) {
    siginfo_t info = {0};
    ptrace(PTRACE_GETSIGINFO, task->pid, NULL, &info);
    bool is_direct = info.si_signo == number && info.si_code == SI_USER && info.si_pid != getpid();
    return is_direct ? info.si_pid : -1;
}

int task_filter_signal(struct iso_task *task, int number, bool is_stepping) {
    pid_t sender = task->is_leader ? direct_sender(task, number) : -1;
    if (sender >= 0)
        task->process->direct[number] = (struct direct_signal){sender, fiber_now_ms() + ECHO_MS};
    bool is_expected = task->expected & bit(number);
    if (is_stepping && is_expected) {
        task->unraised |= bit(number);
        return 0;
    }
    if (is_stepping || !(is_expected || is_fault(task, number)))
        return task->is_leader ? filter_in_leader(task, number) : 0;
    if (is_expected) {
        siginfo_t info = signal_to_info(&task->details[number]);
        ptrace(PTRACE_SETSIGINFO, task->pid, NULL, &info);
    }
    task->expected &= ~bit(number);
    task->raised &= ~bit(number);
    task->last_delivered = number;
    // The time that a slow follower has taken is not time in which the program made no call.
    if (number >= FIRST_QUEUED)
        task->process->held_until_ms = fiber_now_ms() + HOLD_MS;
    return number;
}

static struct iso_signal remove_held(struct process *process, size_t index) {
    struct iso_signal signal = process->held[index].signal;
    process->held_count--;
    memmove(process->held + index, process->held + index + 1,
            (process->held_count - index) * sizeof *process->held);
    return signal;
}

void task_raise_held_signals(struct iso_task *task) {
    struct process *process = task->process;
    if (process->held_count > 0 && task->raised)
        task->raised &= proc_status(task->pid).pending; // a call may have taken some
    for (size_t i = 0; i < process->held_count;) {
        int number = process->held[i].signal.number;
        // The details of only one of each number can be kept.
        if ((task->raised & bit(number)) || !may_take(task, &process->held[i])) {
            i++;
            continue;
        }
        task->details[number] = remove_held(process, i);
        task->raised |= bit(number);
        raise_in(task, number);
        process->held_until_ms = fiber_now_ms() + HOLD_MS;
    }
}

// Not while an older one of its queue is on its way, whose details it would overwrite.
static bool is_next(const struct iso_task *task, const struct held_signal *held) {
    int number = held->signal.number;
    return !(number >= FIRST_QUEUED && (task->raised & bit(number))) && may_take(task, held);
}

static size_t first_held(const struct iso_task *task) {
    size_t index = 0;
    while (index < task->process->held_count && !is_next(task, &task->process->held[index]))
        index++;
    return index;
}

uint64_t task_signal_deadline(const struct iso_task *task) {
    return first_held(task) < task->process->held_count ? task->process->held_until_ms
                                                        : FIBER_NEVER;
}

struct iso_signal task_take_held_signal(struct iso_task *task) {
    struct iso_signal signal = remove_held(task->process, first_held(task));
    task->unraised |= bit(signal.number);
    if (signal.number >= FIRST_QUEUED)
        task->raised |= bit(signal.number);
    task->process->held_until_ms = fiber_now_ms() + HOLD_MS;
    return signal;
}

struct iso_signal task_take_fatal_signal(struct iso_task *task) {
    struct process *process = task->process;
    if (process->held_count == 0)
        return (struct iso_signal){0};
    struct proc_status status = proc_status(task->pid);
    uint64_t survived = status.caught | status.blocked | harmless(&status);
    for (size_t i = 0; i < process->held_count; i++) {
        int number = process->held[i].signal.number;
        if (!(survived & bit(number)) && may_take(task, &process->held[i])) {
            task->unraised |= bit(number);
            return remove_held(process, i);
        }
    }
    return (struct iso_signal){0};
}

// A signal to the process is this thread's only if no other could take it first.
static uint64_t open_in_other_threads(const struct iso_task *task) {
    uint64_t open = 0;
    const struct iso_task *other;
    LIST_FOREACH(other, &task->run->tasks, link)
    if (other->process == task->process && other != task && !other->has_ended)
        open |= ~proc_status(other->pid).blocked;
    return open;
}

static struct iso_signal first_deliverable(const struct iso_task *task, uint32_t queue) {
    siginfo_t pending[PEEK_BATCH];
    struct ptrace_peeksiginfo_args peek = {.flags = queue, .nr = PEEK_BATCH};
    for (long count; (count = ptrace(PTRACE_PEEKSIGINFO, task->pid, &peek, pending)) > 0;) {
        struct proc_status status = proc_status(task->pid);
        uint64_t quiet = status.blocked | harmless(&status);
        if (queue == PTRACE_PEEKSIGINFO_SHARED && task->process->task_count > 1)
            quiet |= open_in_other_threads(task);
        for (long i = 0; i < count; i++)
            if (!(quiet & bit(pending[i].si_signo)))
                return details(task, &pending[i]);
        peek.off += (uint64_t)count;
    }
    return (struct iso_signal){0};
}

struct iso_signal task_pending_signal(struct iso_task *task) {
    if (task->is_cloning || task->notice.is_open || !task->is_leader)
        return (struct iso_signal){0};
    struct iso_signal own = first_deliverable(task, 0);
    return own.number ? own : first_deliverable(task, PTRACE_PEEKSIGINFO_SHARED);
}

void task_expect_signal(struct iso_task *task, const struct iso_signal *signal) {
    if (signal->number <= 0 || signal->number >= NSIG)
        return;
    if (!task->is_leader && !(task->expected & bit(signal->number)))
        task->unraised |= bit(signal->number);
    task->expected |= bit(signal->number);
    task->details[signal->number] = *signal;
}

void task_raise_expected_signals(struct iso_task *task) {
    for (int number = 1; task->unraised; number++) {
        if (task->unraised & bit(number))
            raise_in(task, number);
        task->unraised &= ~bit(number);
    }
}

// In the order in which a signal passes through these states, so that it cannot slip between them.
static bool has_had_directly(const struct process *process, const siginfo_t *info) {
    int number = info->si_signo;
    if (number < FIRST_QUEUED && (proc_status(process->core.pid).pending_for_process & bit(number)))
        return true;
    const struct iso_task *task;
    LIST_FOREACH(task, &process->variant->run->tasks, link)
    if (task->process == process && direct_sender(task, number) == info->si_pid)
        return true;
    return process->direct[number].sender == info->si_pid &&
           fiber_now_ms() < process->direct[number].until_ms;
}

void process_forward_signal(struct process *process, const siginfo_t *info) {
    int number = info->si_signo;
    bool is_echo = has_had_directly(process, info);
    process->direct[number].until_ms = 0;
    if (is_echo)
        return;
    process->forwarded[number] = signal_from_info(info);
    kill(process->core.pid, number);
}
