#include "inbox.h"

#include <errno.h>
#include <string.h>
#include <sys/signalfd.h>
#include <unistd.h>

#include "fiber.h"
#include "messages.h"

static sigset_t taken;

void inbox_open(void) {
    sigfillset(&taken);
    sigprocmask(SIG_BLOCK, &taken, NULL);
    sigaction(SIGCHLD, &(struct sigaction){.sa_handler = SIG_DFL}, NULL);
}

int inbox_descriptor(void) {
    static int descriptor = -1;
    if (descriptor < 0)
        descriptor = signalfd(-1, &taken, SFD_CLOEXEC);
    if (descriptor < 0)
        fail(EXIT_CANNOT_START, "cannot wait for signals: %s", strerror(errno));
    return descriptor;
}

int inbox_await(siginfo_t *info, uint64_t deadline_ms) {
    uint64_t now_ms = deadline_ms == FIBER_NEVER ? 0 : fiber_now_ms();
    uint64_t wait_ms = deadline_ms > now_ms ? deadline_ms - now_ms : 0;
    struct timespec limit = {(time_t)(wait_ms / 1000), (long)(wait_ms % 1000) * 1000000};
    int number = sigtimedwait(&taken, info, deadline_ms == FIBER_NEVER ? NULL : &limit);
    if (number < 0 && errno != EAGAIN && errno != EINTR)
        fail(EXIT_CANNOT_START, "cannot wait for the variants: %s", strerror(errno));
    return number;
}

bool inbox_asks_to_end(const siginfo_t *info) {
    int number = info->si_signo;
    bool is_hangup = number == SIGHUP && info->si_code == SI_KERNEL; // any other asks to reload
    struct sigaction action;
    return (number == SIGTERM || number == SIGINT || number == SIGQUIT || is_hangup) &&
           sigaction(number, NULL, &action) == 0 && action.sa_handler != SIG_IGN;
}

bool inbox_is_for_program(const siginfo_t *info) {
    if (info->si_signo == SIGCHLD)
        return false;
    return info->si_code == SI_KERNEL || (info->si_code <= 0 && info->si_pid != getpid());
}

// A terminal signals its whole foreground group, except that only a session's leader is hung up.
bool inbox_reaches_by_itself(const siginfo_t *info, pid_t pid) {
    return info->si_code == SI_KERNEL && getpgid(pid) == getpgrp() &&
           (info->si_signo != SIGHUP || getsid(0) != getpid());
}

// A shell waits for the monitor to stop before it takes the terminal back.
bool inbox_follow_job_control(int number, bool is_program_stopped) {
    static bool is_asked_to_stop;
    if (number == SIGTSTP || number == SIGTTIN || number == SIGTTOU)
        is_asked_to_stop = true;
    if (number == SIGCONT)
        is_asked_to_stop = false;
    if (is_asked_to_stop && is_program_stopped) {
        is_asked_to_stop = false;
        raise(SIGSTOP);
    }
    return is_asked_to_stop;
}
