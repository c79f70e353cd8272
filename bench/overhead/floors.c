// Prints what one intercepted call takes, in picoseconds, if the interceptor does no work and
// shares the caller's core. No monitor can beat the line of the mechanism that it uses.
#include <linux/filter.h>
#include <linux/seccomp.h>
#include <sched.h>
#include <signal.h>
#include <stddef.h>
#include <sys/ioctl.h>
#include <sys/prctl.h>
#include <sys/ptrace.h>
#include <sys/syscall.h>
#include <sys/user.h>
#include <sys/wait.h>
#include <unistd.h>

#include "timing.h"

static void call(void) {
    syscall(SYS_getppid);
}

static int intercept(unsigned action) {
    struct sock_filter steps[] = {
        BPF_STMT(BPF_LD | BPF_W | BPF_ABS, offsetof(struct seccomp_data, nr)),
        BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, SYS_getppid, 0, 1),
        BPF_STMT(BPF_RET | BPF_K, action),
        BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_ALLOW),
    };
    struct sock_fprog filter = {sizeof steps / sizeof *steps, steps};
    unsigned flags = action == SECCOMP_RET_USER_NOTIF ? SECCOMP_FILTER_FLAG_NEW_LISTENER : 0;
    require(prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0) == 0, "no_new_privs");
    long listener = syscall(SYS_seccomp, SECCOMP_SET_MODE_FILTER, flags, &filter);
    require(listener >= 0, "seccomp");
    return (int)listener;
}

static pid_t spawn(void) {
    pid_t child = fork();
    require(child >= 0, "fork");
    return child;
}

_Noreturn static void report_and_exit(const char *name) {
    report(name, call, NULL);
    exit(EXIT_SUCCESS);
}

static void natively(void) {
    report_and_exit("no interception");
}

static void by_filter(void) {
    intercept(SECCOMP_RET_ALLOW);
    report_and_exit("passed by a seccomp filter");
}

static void do_nothing(int number) {
    (void)number;
}

static void by_signal(void) {
    require(sigaction(SIGSYS, &(struct sigaction){.sa_handler = do_nothing}, NULL) == 0, "SIGSYS");
    intercept(SECCOMP_RET_TRAP);
    report_and_exit("SIGSYS handler");
}

static void by_notification(void) {
    int listener = intercept(SECCOMP_RET_USER_NOTIF);
    if (spawn() != 0)
        report_and_exit("seccomp user notification");
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    for (;;) {
        struct seccomp_notif notice = {0};
        require(ioctl(listener, SECCOMP_IOCTL_NOTIF_RECV, &notice) == 0, "receive");
        ioctl(listener, SECCOMP_IOCTL_NOTIF_SEND, &(struct seccomp_notif_resp){.id = notice.id});
    }
}

static void by_tracing(const char *name, bool skips) {
    pid_t child = spawn();
    if (child == 0) {
        require(ptrace(PTRACE_TRACEME, 0, NULL, NULL) == 0 && raise(SIGSTOP) == 0, "ptrace");
        intercept(SECCOMP_RET_TRACE);
        report_and_exit(name);
    }
    int status = 0;
    waitpid(child, &status, 0);
    ptrace(PTRACE_SETOPTIONS, child, NULL, PTRACE_O_TRACESECCOMP | PTRACE_O_TRACESYSGOOD);
    ptrace(PTRACE_CONT, child, NULL, NULL);
    while (waitpid(child, &status, 0) == child && WIFSTOPPED(status)) {
        struct user_regs_struct registers;
        ptrace(PTRACE_GETREGS, child, NULL, &registers);
        if (skips) {
            registers.orig_rax = UINT64_MAX;
            ptrace(PTRACE_SETREGS, child, NULL, &registers);
        }
        bool awaits_return = !skips && status >> 16 == PTRACE_EVENT_SECCOMP;
        ptrace(awaits_return ? PTRACE_SYSCALL : PTRACE_CONT, child, NULL, NULL);
    }
    exit(status == 0 ? EXIT_SUCCESS : EXIT_FAILURE);
}

static void by_skipping(void) {
    by_tracing("ptrace, call skipped", true);
}

static void by_stepping(void) {
    by_tracing("ptrace, call run", false);
}

int main(void) {
    static void (*const mechanisms[])(void) = {natively,        by_filter,   by_signal,
                                               by_notification, by_skipping, by_stepping};
    cpu_set_t one;
    CPU_ZERO(&one);
    CPU_SET(sched_getcpu(), &one);
    require(sched_setaffinity(0, sizeof one, &one) == 0, "sched_setaffinity");
    for (size_t i = 0; i < sizeof mechanisms / sizeof *mechanisms; i++) {
        int status = 0;
        if (spawn() == 0)
            mechanisms[i]();
        if (wait(&status) < 0 || status != 0)
            return EXIT_FAILURE;
    }
    return EXIT_SUCCESS;
}
