#include <linux/ioprio.h>
#include <sched.h>
#include <stdint.h>
#include <sys/resource.h>
#include <time.h>

#include "show.h"

enum {
    NO_PROCESS = 0x7ffffff0,
    FIRST_SIZE = 48
};

struct attributes {
    uint32_t size, policy;
    uint64_t flags;
    int32_t nice;
    uint32_t priority;
    uint64_t runtime, deadline, period;
    uint32_t least_use, most_use;
};

static void priorities(void) {
    SHOW(setpriority(PRIO_PROCESS, (id_t)getpid(), 19));
    SHOW(getpriority(PRIO_PROCESS, 0));
    SHOW(nice(1));
    SHOW(setpriority(PRIO_PROCESS, NO_PROCESS, 19));
    SHOW(getpriority(PRIO_PGRP, NO_PROCESS));
    SHOW(getpriority(PRIO_USER, NO_PROCESS));
    SHOW(syscall(SYS_ioprio_set, IOPRIO_WHO_PROCESS, 0, IOPRIO_PRIO_VALUE(IOPRIO_CLASS_BE, 6)));
    SHOW(syscall(SYS_ioprio_get, IOPRIO_WHO_PROCESS, getpid()));
}

static void policies(void) {
    struct sched_param parameters = {0};
    SHOW(sched_setscheduler(getpid(), SCHED_BATCH | SCHED_RESET_ON_FORK, &parameters));
    SHOW(sched_getscheduler(0));
    SHOW(sched_setparam(0, &(struct sched_param){1}));
    parameters.sched_priority = 9;
    SHOW(sched_getparam(0, &parameters));
    SHOW(parameters.sched_priority);
    SHOW(sched_get_priority_min(SCHED_FIFO));
    SHOW(sched_get_priority_max(SCHED_RR));
    struct timespec slice = {-1, -1};
    SHOW(sched_rr_get_interval(0, &slice));
    SHOW(slice.tv_sec >= 0 && slice.tv_nsec >= 0);
    SHOW(sched_yield());
}

static void attributes(void) {
    // What lies beyond the size differs by ABI, and is neither read nor written.
    struct attributes wanted = {FIRST_SIZE, SCHED_OTHER, 1, 19, .least_use = sizeof(long)};
    SHOW(syscall(SYS_sched_setattr, 0, &wanted, 0));
    struct attributes found = {.policy = 9, .least_use = sizeof(long)};
    SHOW(syscall(SYS_sched_getattr, 0, &found, FIRST_SIZE, 0));
    printf("%u %u %d %d\n", found.size, found.policy, (int)found.flags, found.nice);
    SHOW(found.least_use == sizeof(long));
}

static void processors(void) {
    cpu_set_t allowed, one;
    memset(&allowed, 0xff, sizeof allowed);
    SHOW(sched_getaffinity(0, sizeof allowed, &allowed));
    SHOW(CPU_COUNT(&allowed));
    unsigned last = CPU_SETSIZE - 1, cpu = ~0U, node = ~0U;
    while (!CPU_ISSET(last, &allowed))
        last--;
    CPU_ZERO(&one);
    CPU_SET(last, &one);
    SHOW(sched_setaffinity(getpid(), sizeof one, &one));
    SHOW(sched_getaffinity(getpid(), sizeof allowed, &allowed));
    SHOW(CPU_EQUAL(&allowed, &one));
    SHOW(syscall(SYS_getcpu, &cpu, &node, NULL));
    SHOW(cpu == last && node != ~0U);
    SHOW(sched_getcpu() == (int)last);
}

int main(void) {
    processors();
    policies();
    priorities();
    attributes();
}
