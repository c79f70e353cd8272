// A process's limits, scheduling and settings.
#include <asm/ldt.h>
#include <asm/prctl.h>
#include <linux/ioprio.h>
#include <linux/kcmp.h>
#include <linux/prctl.h>
#include <linux/resource.h>
#include <linux/rseq.h>
#include <linux/sched.h>
#include <linux/sched/types.h>
#include <linux/signal.h>

#include "scenario.h"

SCENARIO(limits) {
    CALL(prlimit64, 0, RLIMIT_NOFILE, IN(struct rlimit64, 50, 60), OUT(struct rlimit64));
    CALL(setrlimit, RLIMIT_NOFILE, IN(struct rlimit, 30, 40));
    CALL(getrlimit, RLIMIT_NOFILE, OUT(struct rlimit));
    CALL(getrlimit, RLIMIT_CPU, OUT(struct rlimit));
    CALL_32(ugetrlimit, RLIMIT_CPU, OUT(struct rlimit));
    CALL(getrusage, RUSAGE_SELF, OUT(struct rusage));
}

SCENARIO(scheduling) {
    CALL(sched_yield);
    CALL(sched_get_priority_max, SCHED_FIFO);
    CALL(sched_get_priority_min, SCHED_FIFO);
    CALL(sched_setscheduler, 0, SCHED_BATCH, IN(int, 0));
    CALL(sched_getscheduler, 0);
    CALL(sched_setparam, 0, IN(int, 0));
    CALL(sched_getparam, 0, OUT(int));
    CALL(sched_getattr, 0, SIZED_OUT(struct sched_attr), 0);
    CALL(sched_getattr, 0, ROOM(SCHED_ATTR_SIZE_VER0), 0);
    CALL(sched_rr_get_interval, 0, OUT(struct __kernel_old_timespec));
    CALL_32(sched_rr_get_interval_time64, 0, OUT(struct __kernel_timespec));
    CALL(sched_getaffinity, 0, 1024, poisoned(1024));
    CALL(sched_setaffinity, 0, 2 * sizeof(uint64_t), INS(uint64_t, UINT64_MAX, UINT64_MAX));
    CALL(getcpu, OUT(unsigned), OUT(unsigned), NULL);
    CALL(ioprio_set, IOPRIO_WHO_PROCESS, 0, IOPRIO_CLASS_BE << IOPRIO_CLASS_SHIFT | 5);
    CALL(ioprio_get, IOPRIO_WHO_PROCESS, 0);
    CALL(getpriority, PRIO_PROCESS, 0);
    CALL_32(nice, 1);
    CALL(sched_setattr, 0, IN(struct sched_attr, sizeof(struct sched_attr), .sched_nice = 19), 0);
    CALL(setpriority, PRIO_PROCESS, 0, 19);
}

SCENARIO(process_settings) {
    CALL(kcmp, SET_UP(getpid), SET_UP(getpid), KCMP_FILE, 1, 2);
    CALL(personality, UINT32_MAX);
    CALL(prctl, PR_SET_NAME, TEXT("short"));
    CALL(prctl, PR_SET_NAME, BYTES("fifteen letters"));
    CALL(prctl, PR_GET_NAME, poisoned(16));
    CALL(prctl, PR_SET_PDEATHSIG, SIGKILL);
    CALL(prctl, PR_GET_PDEATHSIG, OUT(int));
    CALL(prctl, PR_SET_CHILD_SUBREAPER, 1);
    CALL(prctl, PR_GET_CHILD_SUBREAPER, OUT(int));
    CALL(prctl, PR_SET_DUMPABLE, 1);
    CALL(prctl, PR_GET_DUMPABLE);
    CALL(prctl, PR_SET_KEEPCAPS, 1);
    CALL(prctl, PR_GET_KEEPCAPS);
    CALL(prctl, PR_SET_TIMERSLACK, 1000);
    CALL(prctl, PR_GET_TIMERSLACK);
    CALL(prctl, PR_SET_NO_NEW_PRIVS, 1);
    CALL(prctl, PR_GET_NO_NEW_PRIVS);
    CALL(prctl, PR_SET_THP_DISABLE, 1);
    CALL(prctl, PR_GET_THP_DISABLE);
    CALL(prctl, PR_GET_SECUREBITS);
    CALL(prctl, PR_GET_SECCOMP);
    CALL(prctl, PR_GET_TIMING);
    CALL(prctl, PR_GET_TSC, OUT(int));
    CALL(prctl, PR_GET_TID_ADDRESS, OUT(uint64_t));
    CALL(prctl, PR_GET_MDWE);
    CALL(prctl, PR_MCE_KILL_GET);
    CALL(prctl, PR_CAPBSET_READ, 0);
    CALL(prctl, PR_CAP_AMBIENT, PR_CAP_AMBIENT_CLEAR_ALL);
}

SCENARIO(thread_state) {
    CALL_64(arch_prctl, ARCH_GET_FS, OUT(long));
    CALL_64(arch_prctl, ARCH_GET_GS, OUT(long));
    CALL_64(arch_prctl, ARCH_GET_XCOMP_SUPP, OUT(uint64_t));
    CALL_64(arch_prctl, ARCH_GET_XCOMP_PERM, OUT(uint64_t));
    CALL_64(arch_prctl, ARCH_GET_XCOMP_GUEST_PERM, OUT(uint64_t));
    CALL(arch_prctl, ARCH_GET_CPUID);
    static struct rseq area;
    CALL(rseq, &area, sizeof area, 0, 0);
    CALL_32(set_thread_area, IN(struct user_desc, .entry_number = -1, .seg_32bit = 1));
    CALL_32(get_thread_area, IN(struct user_desc, .entry_number = 12));
    CALL(get_robust_list, 0, OUT(long), OUT(long));
    CALL(set_robust_list, NULL, 3 * sizeof(long));
    CALL(set_tid_address, NULL);
}
