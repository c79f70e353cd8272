#include <signal.h>
#include <stdint.h>
#include <sys/signalfd.h>

#include "show.h"

#define BIT(number) (1UL << ((number) - 1))

static char stack[1 << 16];
static volatile sig_atomic_t caught, was_on_stack;

static void catch_signal(int number) {
    char local = 0;
    caught = number;
    was_on_stack = (uintptr_t)&local - (uintptr_t)stack < sizeof stack;
}

static void handlers(void) {
    stack_t found;
    SHOW(sigaltstack(&(stack_t){.ss_sp = stack, .ss_size = sizeof stack}, &found));
    SHOW(found.ss_flags);
    struct sigaction action = {.sa_handler = catch_signal, .sa_flags = SA_ONSTACK};
    SHOW(sigaction(SIGUSR1, &action, NULL));
    SHOW(kill(getpid(), SIGUSR1));
    printf("%d %d\n", caught, was_on_stack);
    caught = 0;
    SHOW(syscall(SYS_tkill, gettid(), SIGUSR1));
    SHOW(caught);
    caught = 0;
    SHOW(syscall(SYS_pidfd_send_signal, syscall(SYS_pidfd_open, getpid(), 0), SIGUSR1, NULL, 0));
    SHOW(caught);
    SHOW(kill(0x7ffffff0, 0));
}

static void blocked(void) {
    sigset_t set, pending;
    sigemptyset(&set);
    sigaddset(&set, SIGUSR1);
    sigaddset(&set, SIGRTMIN + 9); // in the second 32-bit word
    SHOW(sigprocmask(SIG_BLOCK, &set, NULL));
    SHOW(raise(SIGRTMIN + 9));
    SHOW(sigpending(&pending));
    printf("%d %d\n", sigismember(&pending, SIGUSR1), sigismember(&pending, SIGRTMIN + 9));

    siginfo_t details;
    memset(&details, 0xff, sizeof details);
    SHOW(sigtimedwait(&set, &details, &(struct timespec){100, 0}));
    printf("%d %d %d %d\n", details.si_signo, details.si_errno, details.si_code, details.si_int);
    SHOW(details.si_pid == getpid() && details.si_uid == getuid());
    SHOW(((unsigned char *)&details)[sizeof details - 1]);
    SHOW(sigtimedwait(&set, NULL, &(struct timespec){0, 1000}));

    int reader = (int)SHOW(signalfd(-1, &set, SFD_NONBLOCK));
    struct signalfd_siginfo record;
    SHOW(read(reader, &record, sizeof record));
    SHOW(syscall(SYS_signalfd, reader, &set, 8));
    SHOW(kill(getpid(), SIGUSR1));
    SHOW(read(reader, &record, sizeof record));
    printf("%u %d %d\n", record.ssi_signo, record.ssi_code, (pid_t)record.ssi_pid == getpid());

    caught = 0;
    SHOW(kill(getpid(), SIGUSR1));
    sigemptyset(&set);
    SHOW(sigsuspend(&set));
    SHOW(caught);
}

// Where an ABI lacks a legacy form, the present one must match it.
static void legacy(void) {
    uint32_t pending[2] = {0, 7};
    MUST(kill(getpid(), SIGUSR1));
#ifdef SYS_sigaction
    unsigned long action[4] = {(unsigned long)SIG_IGN, BIT(SIGHUP), SA_RESTART}, mask = BIT(SIGINT);
    MUST(syscall(SYS_sigaction, SIGUSR2, action, NULL));
    MUST(syscall(SYS_sigprocmask, SIG_BLOCK, &mask, &mask));
    MUST(syscall(SYS_sigpending, pending));
#else
    unsigned long action[4] = {(unsigned long)SIG_IGN, SA_RESTART, 0, BIT(SIGHUP)};
    unsigned long mask = BIT(SIGINT);
    MUST(syscall(SYS_rt_sigaction, SIGUSR2, action, NULL, 8));
    MUST(syscall(SYS_rt_sigprocmask, SIG_BLOCK, &mask, &mask, 8));
    MUST(syscall(SYS_rt_sigpending, pending, 4));
#endif
    printf("%x %x %x\n", (unsigned)mask, pending[0], pending[1]);
    struct sigaction found;
    SHOW(sigaction(SIGUSR2, NULL, &found));
    SHOW(found.sa_handler == SIG_IGN && sigismember(&found.sa_mask, SIGHUP));
    SHOW(found.sa_flags & SA_RESTART);
}

int main(void) {
    handlers();
    blocked();
    legacy();
}
