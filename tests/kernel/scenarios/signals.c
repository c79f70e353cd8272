// Signals, all of which a scenario sends to itself.
#include <linux/signal.h>
#include <linux/time_types.h>

#include "scenario.h"

struct action { // as rt_sigaction takes it, which the kernel's headers do not say
    __sighandler_t handler;
    unsigned long flags, restorer;
    uint64_t mask;
};

#define MASK(bits)  SIZED_IN(uint64_t, bits)
#define BIT(signal) (UINT64_C(1) << ((signal) - 1))

enum {
    QUEUED = 40,
};

static long block_all(void) {
    SET_UP(rt_sigprocmask, SIG_SETMASK, &(uint64_t){UINT64_MAX}, NULL, sizeof(uint64_t));
    return SET_UP(getpid);
}

static siginfo_t *queued_value(void) {
    siginfo_t *details = OUT(siginfo_t);
    details->si_signo = QUEUED;
    details->si_errno = details->si_pid = details->si_uid = 0;
    details->si_code = SI_QUEUE;
    details->si_int = 7;
    return details;
}

SCENARIO(handlers_and_masks) {
    CALL(rt_sigaction, SIGUSR1, IN(struct action, SIG_IGN, SA_RESTART, 0, BIT(2) | BIT(QUEUED)),
         NULL, sizeof(uint64_t));
    CALL(rt_sigaction, SIGUSR1, NULL, OUT(struct action), sizeof(uint64_t));
    CALL(rt_sigprocmask, SIG_BLOCK, IN(uint64_t, BIT(2) | BIT(QUEUED)), SIZED_OUT(uint64_t));
    CALL(sigaltstack, IN(stack_t, .ss_flags = SS_DISABLE), OUT(stack_t));
    CALL(signalfd, -1, MASK(BIT(QUEUED)));
    CALL(signalfd4, -1, MASK(BIT(QUEUED)), 0);
    keep_interrupting();
    CALL(rt_sigsuspend, MASK(BIT(QUEUED)));
}

SCENARIO(old_handlers_and_masks) {
    CALL_32(signal, SIGUSR1, SIG_IGN);
    CALL_32(sigaction, SIGUSR1, IN(struct sigaction, .sa_mask = 2), OUT(struct sigaction));
    CALL_32(ssetmask, BIT(SIGUSR1));
    CALL_32(sgetmask);
    CALL_32(sigprocmask, SIG_BLOCK, IN(uint32_t, BIT(SIGUSR2)), OUT(uint32_t));
}

SCENARIO(sending_signals) {
    long self = block_all();
    CALL(kill, self, SIGUSR1);
    CALL(tkill, self, SIGUSR2);
    CALL(tgkill, self, self, SIGUSR2);
    CALL(rt_sigqueueinfo, self, QUEUED, queued_value());
    CALL(rt_tgsigqueueinfo, self, self, QUEUED, queued_value());
    int fd = CALL(pidfd_open, self, 0);
    CALL(pidfd_send_signal, fd, QUEUED, queued_value(), 0);
    CALL(rt_sigpending, SIZED_OUT(uint64_t));
    CALL(rt_sigpending, ROOM(3));
    CALL_32(sigpending, OUT(uint32_t));
}

#define TAKE(signal, time)                                                                         \
    IN(uint64_t, BIT(signal)), OUT(siginfo_t), IN(struct time, 0, 1), sizeof(uint64_t)

SCENARIO(taking_signals) {
    long self = block_all();
    SET_UP(kill, self, SIGUSR1);
    CALL(rt_sigtimedwait, TAKE(SIGUSR1, __kernel_old_timespec));
    SET_UP(kill, self, SIGUSR2);
    CALL_32(rt_sigtimedwait_time64, TAKE(SIGUSR2, __kernel_timespec));
    siginfo_t info = {.si_code = SI_QUEUE, .si_int = 7};
    SET_UP(rt_sigqueueinfo, self, QUEUED, &info);
    CALL(rt_sigtimedwait, TAKE(QUEUED, __kernel_old_timespec));
}
