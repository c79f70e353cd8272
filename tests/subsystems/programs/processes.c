#include <fcntl.h>
#include <linux/kcmp.h>
#include <sched.h>
#include <sys/personality.h>
#include <sys/resource.h>
#include <sys/times.h>

#include "show.h"

enum {
    NO_PROCESS = 0x7ffffff0
};

static void groups(void) {
    pid_t first = getpgrp();
    SHOW(getpgid(0) == first);
    SHOW(getpgid(NO_PROCESS));
    SHOW(setpgid(0, 0));
    SHOW(getpgid(getpid()) == getpid());
    SHOW(setsid());
    SHOW(setpgid(getpid(), first));
    SHOW(setsid() == getpid());
    SHOW(getsid(0) == getpid());
}

static void limits(void) {
    struct rlimit limit;
    MUST(getrlimit(RLIMIT_NOFILE, &limit));
    limit.rlim_cur = 1000;
    SHOW(prlimit(getpid(), RLIMIT_NOFILE, &limit, NULL));
    SHOW(prlimit(NO_PROCESS, RLIMIT_NOFILE, &limit, NULL));
    SHOW(setrlimit(RLIMIT_CORE, &(struct rlimit){0, 0}));

    // On i386 this is the oldest form, in which no limit is the greatest signed number.
    unsigned long words[2];
    SHOW(syscall(SYS_getrlimit, RLIMIT_NOFILE, words));
    SHOW(words[0]);
    MUST(getrlimit(RLIMIT_CPU, &limit));
    SHOW(syscall(SYS_getrlimit, RLIMIT_CPU, words));
    SHOW((words[1] == (sizeof(long) == 4 ? 0x7fffffff : ~0UL)) ==
         (limit.rlim_max == RLIM_INFINITY));
}

static void usage(void) {
    struct tms used = {-1, -1, -1, -1};
    unsigned before = (unsigned)times(&used);
    SHOW(used.tms_utime >= 0 && used.tms_stime >= 0 && used.tms_cutime >= 0);
    usleep(30000);
    SHOW((int)((unsigned)times(NULL) - before) > 0);
    struct rusage own = {0};
    SHOW(getrusage(RUSAGE_SELF, &own));
    SHOW(own.ru_maxrss > 0);
}

static void descriptors(void) {
    pid_t self = getpid();
    int pidfd = (int)SHOW(syscall(SYS_pidfd_open, self, 0));
    SHOW(syscall(SYS_pidfd_open, NO_PROCESS, 0));
    SHOW(syscall(SYS_process_mrelease, pidfd, 0));
    SHOW(syscall(SYS_kcmp, self, self, KCMP_FILE, pidfd, dup(pidfd)));
    SHOW(syscall(SYS_kcmp, self, self, KCMP_FILE, pidfd, STDOUT_FILENO) > 0);
    SHOW(syscall(SYS_kcmp, self, self, KCMP_VM, sizeof(long), sizeof(long)));
    SHOW(setns(STDOUT_FILENO, CLONE_NEWUTS));
}

int main(void) {
    groups();
    limits();
    usage();
    descriptors();
    int persona = (int)MUST(personality(0xffffffff));
    SHOW(personality(STICKY_TIMEOUTS) == persona);
    SHOW(personality(0xffffffff));
    SHOW(unshare(CLONE_FILES | CLONE_FS));
    SHOW(unshare(CLONE_PTRACE));
    if (SHOW(unshare(CLONE_NEWUSER)) == 0)
        SHOW(setuid(1)); // which the new namespace does not map
}
