#include <pthread.h>
#include <sched.h>
#include <sys/time.h>
#include <sys/timex.h>
#include <time.h>

#include "show.h"

enum {
    NOBODY = 65534
};

static void reading(void) {
    struct timespec before, after, resolution;
    SHOW(clock_gettime(CLOCK_MONOTONIC, &before));
    SHOW(nanosleep(&(struct timespec){0, 1000}, NULL));
    SHOW(clock_nanosleep(CLOCK_MONOTONIC, TIMER_ABSTIME, &before, NULL));
    SHOW(clock_gettime(CLOCK_MONOTONIC, &after));
    SHOW(after.tv_sec > before.tv_sec || after.tv_nsec > before.tv_nsec);
    SHOW(clock_getres(CLOCK_REALTIME, &resolution));
    SHOW(resolution.tv_sec == 0 && resolution.tv_nsec > 0);
    time_t earlier = time(NULL);
    struct timeval now;
    SHOW(gettimeofday(&now, NULL));
    SHOW(now.tv_sec >= earlier && now.tv_usec < 1000000);

    clockid_t own;
    SHOW(clock_getcpuclockid(getpid(), &own));
    SHOW(clock_gettime(own, &after));
    SHOW(pthread_getcpuclockid(pthread_self(), &own));
    SHOW(clock_gettime(own, &after));
}

static void tuning(void) {
    struct timex state;
    memset(&state, (int)sizeof(long), sizeof state); // junk that differs by ABI
    state.modes = 0;
    SHOW(adjtimex(&state) >= 0);
    printf("%ld %ld\n", state.precision, state.tolerance);
    SHOW(state.time.tv_sec > 1000000000 && state.tick > 0);
    state.modes = ADJ_OFFSET_SS_READ;
    state.offset = sizeof(long);
    SHOW(syscall(SYS_adjtimex, &state) >= 0);
    SHOW(syscall(SYS_clock_adjtime, CLOCK_MONOTONIC, &state));
}

// Each of these is invalid, and is made without the right to set a clock as well.
static void setting(void) {
    if (geteuid() == 0)
        MUST(setuid(NOBODY));
    unshare(CLONE_NEWUSER);
    SHOW(clock_settime(CLOCK_MONOTONIC, &(struct timespec){1, 2}));
    SHOW(syscall(SYS_clock_settime, CLOCK_REALTIME, (long[]){1, -1}));
    SHOW(syscall(SYS_settimeofday, (long[]){1, -1}, NULL));
    SHOW(adjtimex(&(struct timex){.modes = ADJ_TICK, .tick = 1, .freq = sizeof(long)}));
#ifdef SYS_stime
    show("stime", syscall(SYS_stime, (long[]){-1}) == -1);
#else
    show("stime", syscall(SYS_clock_settime, CLOCK_REALTIME, (long[]){-1, 0}) == -1);
#endif
}

int main(void) {
    reading();
    tuning();
    setting();
}
