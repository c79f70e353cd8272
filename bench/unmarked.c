// Prints what a process outside any run pays at each of the kernel module's hooks, in picoseconds.
#include <linux/filter.h>
#include <linux/seccomp.h>
#include <signal.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include "overhead/timing.h"

static void make_call(void) {
    getppid();
}

static void ignore(int number) {
    (void)number;
}

static void take_signal(void) {
    require(kill(getpid(), SIGUSR1) == 0, "kill");
}

static void make_child(void) {
    pid_t child = vfork();
    if (child == 0)
        _exit(0);
    require(waitpid(child, NULL, 0) == child, "waitpid");
}

int main(void) {
    struct sock_filter allow = BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_ALLOW);
    signal(SIGUSR1, ignore);
    report("a call", make_call, NULL);
    report("a signal", take_signal, NULL);
    report("a child", make_child, NULL);
    require(prctl(PR_SET_SECCOMP, SECCOMP_MODE_FILTER, &(struct sock_fprog){1, &allow}) == 0,
            "seccomp");
    report("a call under a seccomp filter", make_call, NULL);
    return 0;
}
