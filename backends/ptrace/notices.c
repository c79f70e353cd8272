// Waiting for notices, and answering them.
#include <errno.h>
#include <linux/seccomp.h>
#include <poll.h>
#include <stdlib.h>
#include <string.h>
#include <sys/ioctl.h>
#include <sys/ptrace.h>
#include <sys/syscall.h>
#include <sys/utsname.h>
#include <unistd.h>

#include "inbox.h"
#include "messages.h"
#include "run.h"

// SECCOMP_IOCTL_NOTIF_SET_FLAGS, which older headers lack. Its one flag wakes on the waker's core.
#define SET_HANDS_OVER SECCOMP_IOW(4, uint64_t)

enum {
    IDLE_MS = 500,
};

// Before Linux 6.18, a signal can make a task miss its answer, and repeat a call that has run.
static bool keeps_answers(void) {
    struct utsname system = {0};
    uname(&system);
    char *rest = NULL;
    long major = strtol(system.release, &rest, 10);
    return major > 6 || (major == 6 && strtol(rest + 1, NULL, 10) >= 18);
}

// Returns -1 on failure.
static int copy_descriptor(pid_t pid, int descriptor) {
    int process = (int)syscall(SYS_pidfd_open, pid, 0);
    if (process < 0)
        return -1;
    int copy = (int)syscall(SYS_pidfd_getfd, process, descriptor, 0);
    close(process);
    return copy;
}

// A container's profile may forbid it.
static bool can_copy_descriptors(void) {
    int copy = copy_descriptor(getpid(), inbox_descriptor());
    return copy >= 0 && close(copy) == 0;
}

bool notices_are_possible(const struct lineup *lineup) {
    const struct options *options = lineup->options;
    return arch_takes_notices && options->command == COMMAND_RUN && !options->only_stops &&
           options->backend == BACKEND_PTRACE && !lineup_has_remote_variant(lineup) &&
           keeps_answers() && can_copy_descriptors();
}

static void stop_listening(struct variant *variant) {
    if (variant->notices.has_listener)
        close(variant->notices.listener);
    variant->notices.has_listener = false;
}

void notices_close(struct run *run) {
    for (unsigned i = 0; i < run->lineup->count; i++)
        stop_listening(&run->variants[i]);
}

static void set_hands_over(struct variant_notices *notices, bool hands_over) {
    if (notices->hands_over != hands_over)
        ioctl(notices->listener, SET_HANDS_OVER, (unsigned long)hands_over);
    notices->hands_over = hands_over;
}

void notices_listen(struct iso_task *task, int listener) {
    struct variant *variant = task->process->variant;
    variant->notices.listener = copy_descriptor(task->pid, listener);
    if (variant->notices.listener < 0)
        fail(EXIT_CANNOT_START, "cannot take a variant's seccomp listener: %s", strerror(errno));
    variant->notices.has_listener = true;
    set_hands_over(&variant->notices, true);
}

static int listener_of(const struct iso_task *task) {
    return task->process->variant->notices.listener;
}

static void take_notice(struct variant *variant) {
    struct seccomp_notif notice = {0};
    if (ioctl(variant->notices.listener, SECCOMP_IOCTL_NOTIF_RECV, &notice) != 0)
        return; // a signal has withdrawn it
    struct iso_task *task = task_find(variant->run, (pid_t)notice.pid);
    if (!task)
        return;
    task->notice = (struct task_notice){.is_new = true, .is_open = true, .id = notice.id};
    task->is_running = false;
    variant->run->notices.last_caller = task->pid;
    task->call.audit_arch =
        arch_is_emulated(notice.data.instruction_pointer) ? 0 : notice.data.arch;
    task->call.number = (uint32_t)notice.data.nr;
    memcpy(task->call.words, notice.data.args, sizeof task->call.words);
    fiber_wake(task->fiber);
}

// The monitor has come to the core of the last caller, and gives it back. Any other task is left
// to the scheduler, or two that compute would end up on one core.
static void reply(struct iso_task *task, int64_t result, uint32_t flags) {
    struct variant_notices *notices = &task->process->variant->notices;
    struct seccomp_notif_resp response = {task->notice.id, .val = result, .flags = flags};
    set_hands_over(notices,
                   task->placement.pin.is_set || task->run->notices.last_caller == task->pid);
    // A task that has been killed refuses it, and its end is reported next.
    ioctl(notices->listener, SECCOMP_IOCTL_NOTIF_SEND, &response);
    set_hands_over(notices, true);
    task->notice.is_open = false;
}

static void begin_trade(struct iso_task *task) {
    ptrace(PTRACE_INTERRUPT, task->pid, NULL, NULL);
    reply(task, -ENOSYS, 0);
    task->notice.is_trading = true;
}

// The kernel cannot freeze a task that waits for an answer, as it must to suspend the machine.
static void trade_open_notices(struct run *run) {
    struct iso_task *task;
    LIST_FOREACH(task, &run->tasks, link)
    if (task->notice.is_open)
        begin_trade(task);
}

int notices_await(struct run *run, siginfo_t *info, uint64_t deadline_ms) {
    struct pollfd events[ISO_MAX_VARIANTS + 1];
    unsigned count = run->lineup->count;
    for (unsigned i = 0; i < count; i++) {
        const struct variant_notices *notices = &run->variants[i].notices;
        events[i] = (struct pollfd){notices->has_listener ? notices->listener : -1, POLLIN, 0};
    }
    events[count] = (struct pollfd){inbox_descriptor(), POLLIN, 0};
    uint64_t wait_ms = deadline_ms - iso_min(deadline_ms, fiber_now_ms());
    int ready = poll(events, count + 1, (int)iso_min(wait_ms, INT32_MAX));
    run->notices.quiet_ms = ready == 0 ? run->notices.quiet_ms + wait_ms : 0;
    if (run->notices.quiet_ms >= IDLE_MS)
        trade_open_notices(run);
    for (unsigned i = 0; ready > 0 && i < count; i++) {
        if (events[i].revents & POLLIN)
            take_notice(&run->variants[i]);
        else if (events[i].revents & POLLHUP) // its last task has ended
            stop_listening(&run->variants[i]);
    }
    return events[count].revents ? inbox_await(info, 0) : 0;
}

static void go_on(struct iso_task *task, int64_t result, uint32_t flags) {
    placement_note_activity(task->run);
    task->is_running = true;
    reply(task, result, flags);
}

void notice_answer(struct iso_task *task, int64_t result) {
    go_on(task, result, 0);
}

void notice_let_run(struct iso_task *task) {
    go_on(task, 0, SECCOMP_USER_NOTIF_FLAG_CONTINUE);
}

bool notice_is_valid(const struct iso_task *task) {
    return ioctl(listener_of(task), SECCOMP_IOCTL_NOTIF_ID_VALID, &task->notice.id) == 0;
}

bool notice_trade(struct iso_task *task) {
    if (task->notice.is_open)
        begin_trade(task);
    if (!task->notice.is_trading)
        return true;
    bool is_stopped =
        task_wait(task, false) == STOP_PAUSED && arch_read(task->pid, &task->registers);
    task->notice.is_trading = false;
    task->has_returned = task->are_registers_stale = true;
    return is_stopped;
}
