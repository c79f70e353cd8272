// Signals reach all variants between the same two matched calls.
//
// A fault is its variant's own, and is delivered at once. Any other signal counts only in the
// leader. If it arrives between calls it is held: it stays in the kernel's queue, but the task is
// not told of it until its next call starts. One that is pending when that returns goes to the
// followers with the result. If no call comes in time, every variant is interrupted wherever it is.
#include <linux/version.h>

#include "hooks.h"
#include "run.h"

enum {
    HOLD_MS = 200,
};

#define FAULTS                                                                                     \
    (sigmask(SIGSEGV) | sigmask(SIGBUS) | sigmask(SIGILL) | sigmask(SIGFPE) | sigmask(SIGTRAP) |   \
     sigmask(SIGSYS))

static_assert(_NSIG_WORDS == 1, "a set of signals is one word");

struct triage { // of the signals that are pending and not blocked
    uint64_t faults, dropped, stopping, held;
    uint64_t fatal; // of those that are held
};

// The fields of a child's signal overlay those of every other kind.
static struct iso_signal from_info(const kernel_siginfo_t *info) {
    return (struct iso_signal){
        .number = info->si_signo,
        .code = info->si_code,
        .error = info->si_errno,
        .sender = info->si_pid,
        .sender_uid = (int32_t)info->si_uid,
        .value = (uintptr_t)info->si_ptr,
        .user_time = (uint64_t)info->si_utime,
        .system_time = (uint64_t)info->si_stime,
    };
}

kernel_siginfo_t signal_to_info(const struct iso_signal *signal) {
    kernel_siginfo_t info;
    clear_siginfo(&info);
    info.si_signo = signal->number;
    info.si_code = signal->code;
    info.si_errno = signal->error;
    info.si_pid = signal->sender;
    info.si_uid = (uid_t)signal->sender_uid;
    memcpy(&info.si_value, &signal->value, sizeof info.si_value);
    info.si_utime = (long)signal->user_time;
    info.si_stime = (long)signal->system_time;
    return info;
}

static void lock_signals(void) {
    spin_lock_irq(&current->sighand->siglock);
}

static void unlock_signals(void) {
    spin_unlock_irq(&current->sighand->siglock);
}

static uint64_t blocked(void) {
    return current->blocked.sig[0];
}

// Not those that a process has sent.
static uint64_t pending_faults(void) {
    uint64_t faults = 0;
    const struct sigqueue *entry;
    if (current->pending.signal.sig[0] & FAULTS)
        list_for_each_entry(entry, &current->pending.list, list)
            faults |= entry->info.si_code > 0 ? sigmask(entry->info.si_signo) & FAULTS : 0;
    return faults;
}

// Under the lock, as is `dequeue`.
static struct triage triage(const struct iso_task *task) {
    struct triage sorted = {.faults = pending_faults() & ~blocked()};
    unsigned long rest =
        current->pending.signal.sig[0] | current->signal->shared_pending.signal.sig[0];
    rest &= ~(blocked() | sorted.faults | sigmask(SIGKILL));
    for (; rest; rest &= rest - 1) {
        int number = (int)__ffs(rest) + 1;
        __sighandler_t handler = current->sighand->action[number - 1].sa.sa_handler;
        bool is_default = handler == SIG_DFL;
        if (!task->is_leader || handler == SIG_IGN || (is_default && sig_kernel_ignore(number))) {
            sorted.dropped |= sigmask(number);
        } else if (is_default && sig_kernel_stop(number)) {
            sorted.stopping |= sigmask(number);
        } else {
            sorted.held |= sigmask(number);
            sorted.fatal |= is_default ? sigmask(number) : 0;
        }
    }
    return sorted;
}

static struct iso_signal dequeue(uint64_t wanted) {
    sigset_t others = {{~wanted}};
    kernel_siginfo_t info;
    enum pid_type type;
#if LINUX_VERSION_CODE < KERNEL_VERSION(6, 12, 0)
    bool has_one = wanted && dequeue_signal(current, &others, &info, &type);
#else
    bool has_one = wanted && dequeue_signal(&others, &info, &type);
#endif
    return has_one ? from_info(&info) : (struct iso_signal){0};
}

// Has the kernel do all that it does on a task's way out, as if only these signals were pending.
// The task may stop or die in there. True if a handler is to run.
static bool let_through(struct iso_task *task, uint64_t allowed, struct ksignal *signal) {
    lock_signals();
    sigset_t mask = current->blocked;
    current->blocked.sig[0] = ~(allowed | sigmask(SIGKILL));
    set_thread_flag(TIF_SIGPENDING);
    unlock_signals();
    bool has_handler = hooks_get_signal(task, signal);
    lock_signals();
    current->blocked = mask;
    recalc_sigpending();
    unlock_signals();
    return has_handler;
}

// Deals with all but the signals that are held. True if a fault's handler is to run.
static bool settle(struct iso_task *task, struct ksignal *signal, bool takes_faults) {
    lock_signals();
    struct triage sorted = triage(task);
    while (dequeue(sorted.dropped).number)
        continue;
    // Job control stops the leader alone. Its followers soon wait for it.
    bool stops = task->is_leader && (sorted.stopping || (current->jobctl & JOBCTL_STOP_PENDING));
    unlock_signals();

    uint64_t faults = takes_faults ? sorted.faults : 0;
    task->delivered |= faults;
    task_set_suspended(task, stops);
    bool has_handler = let_through(task, sorted.stopping | faults, signal);
    task_set_suspended(task, false);
    if (!has_handler || (faults & sigmask(signal->sig)))
        return has_handler;
    send_sig_info(signal->sig, &signal->info, current); // it got its handler just now
    return false;
}

// The thread that the kernel has picked may make no calls, while another waits in one.
static void offer_to_other_threads(struct iso_task *task, uint64_t offered) {
    struct task_struct *thread;
    WRITE_ONCE(task->process->is_offering, true);
    smp_mb(); // a thread that is not in a call yet sees the offer
    rcu_read_lock();
    for_each_thread(current, thread) {
        struct iso_task *other = task_find(thread);
        if (other && READ_ONCE(other->is_executing) && (offered & ~thread->blocked.sig[0])) {
            set_tsk_thread_flag(thread, TIF_SIGPENDING);
            wake_up_process(thread);
            break;
        }
    }
    rcu_read_unlock();
}

static void hold(struct iso_task *task) {
    lock_signals();
    struct triage sorted = triage(task);
    uint64_t shared = sorted.held & current->signal->shared_pending.signal.sig[0];
    sigset_t mask = current->blocked;
    current->blocked.sig[0] |= sorted.held | sorted.faults;
    recalc_sigpending();
    current->blocked = mask;
    unlock_signals();

    if (sorted.faults)
        task_poke_soon(task);
    if (!sorted.held) {
        task->hold_until = 0;
        return;
    }
    if (!task->hold_until)
        task->hold_until = (jiffies + msecs_to_jiffies(HOLD_MS)) | 1;
    mod_timer(&task->alarm, task->hold_until);
    if (shared && !thread_group_empty(current))
        offer_to_other_threads(task, shared);
}

static bool may_have_signal(const struct iso_task *task) {
    return signal_pending(current) || task->hold_until || READ_ONCE(task->process->is_offering);
}

void task_clear_signals(struct iso_task *task, bool may_interrupt) {
    if (!may_have_signal(task) || fatal_signal_pending(current))
        return;
    if (may_interrupt) {
        del_timer_sync(&task->alarm);
        task->hold_until = 0;
        WRITE_ONCE(task->process->is_offering, false);
    }
    struct ksignal unused;
    settle(task, &unused, false);
    if (!may_interrupt)
        hold(task);
}

bool task_take_signal(struct iso_task *task) {
    if (!signal_pending(current))
        return false;
    lock_signals();
    task->taken = dequeue(triage(task).held);
    unlock_signals();
    return task->taken.number != 0;
}

// A call that a hook has run in its own way has taken none.
struct iso_signal task_pending_signal(struct iso_task *task) {
    if (!task->taken.number)
        task_take_signal(task);
    return task->taken;
}

struct iso_signal task_take_fatal_signal(struct iso_task *task) {
    if (!task->is_leader || !may_have_signal(task))
        return (struct iso_signal){0};
    lock_signals();
    struct iso_signal signal = dequeue(triage(task).fatal);
    unlock_signals();
    return signal;
}

void task_expect_signal(struct iso_task *task, const struct iso_signal *signal) {
    if (signal->number <= 0 || signal->number > _NSIG)
        return;
    task->due |= sigmask(signal->number);
    task->details[signal->number - 1] = *signal;
}

// A signal that has waited too long for a call is delivered wherever the variants are.
static void signal_between_calls(struct iso_task *task) {
    struct iso_signal signal = {0};
    if (task->hold_until && time_after_eq(jiffies, task->hold_until)) {
        task->hold_until = 0;
        lock_signals();
        signal = dequeue(triage(task).held);
        unlock_signals();
    }
    if (task->is_leader && !signal.number)
        return;
    task_enter(task);
    if (iso_thread_signal(&task->thread, &signal))
        task_expect_signal(task, &signal);
    task_leave(task);
}

// True if a handler is to run.
static bool deliver(struct iso_task *task, int number, struct ksignal *signal) {
    task->due &= ~sigmask(number);
    task->delivered |= sigmask(number);
    signal->sig = number;
    signal->info = signal_to_info(&task->details[number - 1]);
    task_poke(task); // for those that follow

    lock_signals();
    struct k_sigaction *action = &current->sighand->action[number - 1];
    signal->ka = *action;
    bool has_handler = action->sa.sa_handler != SIG_DFL && action->sa.sa_handler != SIG_IGN;
    if (has_handler && (action->sa.sa_flags & SA_ONESHOT))
        action->sa.sa_handler = SIG_DFL;
    unlock_signals();
    if (has_handler || sig_kernel_stop(number))
        return has_handler;
    send_sig_info(number, &signal->info, current);
    return let_through(task, sigmask(number), signal);
}

bool task_get_signal(struct iso_task *task, struct ksignal *signal) {
    if (!task->has_arrived && !task->is_launching)
        task_await_start(task);
    if (task->is_launching || !task_is_alive(task))
        return hooks_get_signal(task, signal);
    if (settle(task, signal, true)) {
        task_poke(task);
        return true;
    }
    if (!(task->due & ~blocked()))
        signal_between_calls(task);
    uint64_t due = task->due & ~blocked();
    if (due && deliver(task, (int)__ffs(due) + 1, signal))
        return true;
    hold(task);
    return false;
}

// The kernel acts at once on a fatal signal, unless the task has that in this mask, which is for
// sigtimedwait alone. Only the leader makes that call.
void task_shield_from_signals(void) {
    lock_signals();
    current->real_blocked.sig[0] = ~(sigmask(SIGKILL) | SIG_KERNEL_IGNORE_MASK);
    unlock_signals();
}
