// What a process cannot do under a monitor, and what it can do to others. If a refusal were
// missing, the call would still do no harm: its signal or its target is invalid, or it only asks.
#include <linux/capability.h>
#include <linux/futex.h>
#include <linux/ioprio.h>
#include <linux/kcmp.h>
#include <linux/seccomp.h>
#include <sched.h>
#include <signal.h>
#include <sys/personality.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/syscall.h>
#include <time.h>

#include "../../programs/scenario.h"

enum {
    NOBODY_THERE = 0x7ffffff0,
    NO_SIGNAL = 999,
    PIDFD_SIGNAL_PROCESS_GROUP = 4,
    PR_GET_AUXV_VECTOR = 0x41555856,
    ARCH_MAP_VDSO_64 = 0x2003,
};

// A refusal is logged once, however often it is met.
#define REFUSED(call, error)                                                                       \
    for (int i = 0; i < 2; i++)                                                                    \
    CHECK_FAILS(call, error)

static long read_number(void) {
    char line[32] = "";
    say("ready\n");
    CHECK(read(STDIN_FILENO, line, sizeof line - 1) > 0);
    return strtol(line, NULL, 10);
}

SCENARIO(groups) {
    long pidfd = syscall(SYS_pidfd_open, getpid(), 0);
    CHECK_FAILS(kill(-1, NO_SIGNAL), EPERM);
    REFUSED(syscall(SYS_pidfd_send_signal, pidfd, NO_SIGNAL, NULL, PIDFD_SIGNAL_PROCESS_GROUP),
            EPERM);
    REFUSED(setpriority(PRIO_PGRP, NOBODY_THERE, 19), EPERM);
    REFUSED(setpriority(PRIO_USER, NOBODY_THERE, 19), EPERM);
    REFUSED(syscall(SYS_ioprio_set, IOPRIO_WHO_PGRP, NOBODY_THERE, 0), EPERM);
    REFUSED(syscall(SYS_ioprio_set, IOPRIO_WHO_USER, NOBODY_THERE, 0), EPERM);
}

SCENARIO(side_doors) {
    int persona = personality(0xffffffff);
    REFUSED(syscall(SYS_personality, READ_IMPLIES_EXEC), EPERM);
    REFUSED(syscall(SYS_personality, ADDR_NO_RANDOMIZE), EPERM);
    CHECK(personality(0xffffffff) == persona);
    REFUSED(prctl(PR_SET_DUMPABLE, 0L), EPERM);
    CHECK(prctl(PR_GET_DUMPABLE) == 1);
    REFUSED(prctl(PR_SET_PTRACER, (long)NOBODY_THERE), EINVAL);
    REFUSED(prctl(PR_SET_SECCOMP, (long)SECCOMP_MODE_FILTER, NULL), EINVAL);
    REFUSED(prctl(PR_SET_SYSCALL_USER_DISPATCH, 0L, 0L, 0L, 0L), EINVAL);
    unsigned size = 0;
    REFUSED(prctl(PR_SET_MM, (long)PR_SET_MM_MAP_SIZE, &size, 0L, 0L), EINVAL);
    CHECK(size == 0);
    REFUSED(prctl(PR_GET_AUXV_VECTOR, NULL, 0L, 0L, 0L), EINVAL);
    REFUSED(syscall(SYS_arch_prctl, ARCH_MAP_VDSO_64, NULL), EINVAL);
}

SCENARIO(priority_inheritance) {
    unsigned word = 0;
    REFUSED(syscall(SYS_futex, &word, FUTEX_LOCK_PI_PRIVATE, 0, NULL), ENOSYS);
    CHECK(word == 0);
}

SCENARIO(off_limits) {
    pid_t pid = (pid_t)read_number();
    long words[16];
    struct timespec time;
    struct __user_cap_header_struct header = {_LINUX_CAPABILITY_VERSION_3, pid};
    CHECK_FAILS(kill(pid, 0), EPERM);
    CHECK_FAILS(syscall(SYS_tkill, pid, 0), EPERM);
    CHECK_FAILS(syscall(SYS_tgkill, pid, pid, 0), EPERM);
    CHECK_FAILS(syscall(SYS_pidfd_open, pid, 0), EPERM);
    CHECK_FAILS(syscall(SYS_prlimit64, pid, RLIMIT_NOFILE, NULL, words), EPERM);
    CHECK_FAILS(syscall(SYS_kcmp, getpid(), pid, KCMP_VM, 0, 0), EPERM);
    CHECK_FAILS(syscall(SYS_capget, &header, words), EPERM);
    CHECK_FAILS(syscall(SYS_get_robust_list, pid, words, words + 1), EPERM);
    CHECK_FAILS(syscall(SYS_move_pages, pid, 0, NULL, NULL, NULL, 0), EPERM);
    CHECK_FAILS(syscall(SYS_sched_getaffinity, pid, sizeof(int[32]), (int[32]){0}), EPERM);
    CHECK_FAILS(setpriority(PRIO_PROCESS, (id_t)pid, 19), EPERM);
    CHECK_FAILS(getpgid(pid), EPERM);
    CHECK_FAILS(clock_gettime((clockid_t)(~(unsigned)pid << 3 | 2), &time), EPERM);
}

SCENARIO(stranger) {
    pid_t pid = (pid_t)read_number();
    struct timespec time;
    CHECK(clock_gettime((clockid_t)(~(unsigned)pid << 3 | 2), &time) == 0);
    CHECK(prlimit(pid, RLIMIT_NOFILE, &(struct rlimit){33, 44}, NULL) == 0);
    CHECK(setpriority(PRIO_PROCESS, (id_t)pid, 19) == 0);
    CHECK(kill(pid, SIGTERM) == 0);
}

SCENARIO(detached) {
    CHECK(prctl(PR_SET_PDEATHSIG, 0L) == 0);
    CHECK(setsid() == getpid());
    CHECK(setpriority(PRIO_PROCESS, (id_t)getpid(), 19) == 0);
    read_number();
}

// Not every ABI has these, so it takes variants of one that does.
#ifdef SYS_sgetmask
SCENARIO(oldest_signals) {
    CHECK(syscall(SYS_signal, SIGUSR1, SIG_IGN) == (long)SIG_DFL);
    CHECK(syscall(SYS_signal, SIGUSR1, SIG_DFL) == (long)SIG_IGN);
    CHECK(syscall(SYS_ssetmask, 5) == 0);
    CHECK(syscall(SYS_sgetmask) == 5);
    CHECK(syscall(SYS_nice, 40) == 0 && getpriority(PRIO_PROCESS, 0) == 19);
    REFUSED(syscall(SYS_sigsuspend, 0, 0, 0), ENOSYS);
}
#endif
