// Signals reach all variants at the same point: as a matched call returns.
//
// A fault is its variant's own, and is delivered at once. Any other signal counts only in the
// leader. If it arrives between calls it is held, and raised again as the next call starts.
// Whatever is pending when a call returns goes to the followers with the result.
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/ptrace.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <linux/ptrace.h> // after the libc's header, whose names it redefines

#include "task.h"

enum {
    PEEK_BATCH = 16,
};

static uint64_t bit(int number) {
    return UINT64_C(1) << (number - 1);
}

static void raise_in(const struct iso_task *task, int number) {
    syscall(SYS_tgkill, task->pid, task->pid, number);
}

static bool is_fault(int number) {
    return bit(number) &
           (bit(SIGSEGV) | bit(SIGBUS) | bit(SIGILL) | bit(SIGFPE) | bit(SIGTRAP) | bit(SIGSYS));
}

struct signal_sets {
    uint64_t harmless; // they would run no handler and end nothing
    uint64_t blocked;  // unlike PTRACE_GETSIGMASK, by the mask of a call such as ppoll too
};

static struct signal_sets read_sets(const struct iso_task *task) {
    uint64_t by_default = bit(SIGCHLD) | bit(SIGCONT) | bit(SIGURG) | bit(SIGWINCH) | bit(SIGSTOP) |
                          bit(SIGTSTP) | bit(SIGTTIN) | bit(SIGTTOU);
    uint64_t ignored = 0, caught = 0, blocked = 0;
    char line[256];
    snprintf(line, sizeof line, "/proc/%d/status", task->pid);
    FILE *status = fopen(line, "re");
    while (status && fgets(line, sizeof line, status)) {
        if (!strncmp(line, "SigBlk:", 7))
            blocked = strtoull(line + 7, NULL, 16);
        if (!strncmp(line, "SigIgn:", 7))
            ignored = strtoull(line + 7, NULL, 16);
        if (!strncmp(line, "SigCgt:", 7))
            caught = strtoull(line + 7, NULL, 16);
    }
    if (status)
        fclose(status);
    return (struct signal_sets){ignored | (by_default & ~caught), blocked};
}

static struct iso_signal details(const struct iso_task *task, const siginfo_t *info) {
    if (task->raised & bit(info->si_signo))
        return task->held_details[info->si_signo];
    return (struct iso_signal){info->si_signo, info->si_code, info->si_pid, (int32_t)info->si_uid};
}

static void hold(struct iso_task *task, int number) {
    siginfo_t info = {0};
    if (!task->is_leader || ptrace(PTRACE_GETSIGINFO, task->pid, NULL, &info) != 0 ||
        (read_sets(task).harmless & bit(number)))
        return;
    task->held_details[number] = details(task, &info);
    task->held |= bit(number);
}

int task_filter_signal(struct iso_task *task, int number, bool is_stepping) {
    int delivered = 0;
    if (!is_stepping && number == task->expected.number) {
        siginfo_t info = {.si_signo = number, .si_code = task->expected.code};
        info.si_pid = task->expected.sender;
        info.si_uid = (uid_t)task->expected.sender_uid;
        ptrace(PTRACE_SETSIGINFO, task->pid, NULL, &info);
        task->expected.number = 0;
        delivered = number;
    } else if (!is_stepping && is_fault(number)) {
        delivered = number;
    } else {
        hold(task, number);
    }
    task->raised &= ~bit(number);
    return delivered;
}

void task_raise_held_signals(struct iso_task *task) {
    for (int number = 1; task->held; number++) {
        if (task->held & bit(number))
            raise_in(task, number);
        task->raised |= task->held & bit(number);
        task->held &= ~bit(number);
    }
}

static struct iso_signal first_deliverable(const struct iso_task *task, uint32_t queue) {
    siginfo_t pending[PEEK_BATCH];
    struct ptrace_peeksiginfo_args peek = {.flags = queue, .nr = PEEK_BATCH};
    for (long count; (count = ptrace(PTRACE_PEEKSIGINFO, task->pid, &peek, pending)) > 0;) {
        struct signal_sets sets = read_sets(task);
        uint64_t quiet = sets.blocked | sets.harmless;
        for (long i = 0; i < count; i++)
            if (!(quiet & bit(pending[i].si_signo)))
                return details(task, &pending[i]);
        peek.off += (uint64_t)count;
    }
    return (struct iso_signal){0};
}

struct iso_signal task_pending_signal(struct iso_task *task) {
    struct iso_signal own = first_deliverable(task, 0);
    return own.number ? own : first_deliverable(task, PTRACE_PEEKSIGINFO_SHARED);
}

void task_expect_signal(struct iso_task *task, const struct iso_signal *signal) {
    if (signal->number <= 0 || signal->number >= NSIG)
        return;
    task->expected = *signal;
    if (!task->is_leader && !task->is_expected_raised)
        raise_in(task, signal->number);
    task->is_expected_raised = true;
}

void task_terminate(struct iso_task *task) {
    raise_in(task, SIGKILL);
}
