// Clocks, sleeps and timers.
#include <linux/time.h>
#include <linux/timerfd.h>
#include <linux/times.h>
#include <linux/timex.h>

#include "notification.h"

typedef struct __kernel_old_timespec old_time;
typedef struct __kernel_timespec time64;

#define LATER(tag) IN(struct tag, {100, 2}, {300, 4})

SCENARIO(clocks) {
    CALL(time, OUT(long));
    CALL(gettimeofday, OUT(struct timeval), OUT(struct timezone));
    CALL(gettimeofday, NULL, OUT(struct timezone));
    CALL(clock_gettime, CLOCK_REALTIME, OUT(old_time));
    CALL_32(clock_gettime64, CLOCK_REALTIME, OUT(time64));
    CALL(clock_getres, CLOCK_MONOTONIC, OUT(old_time));
    CALL_32(clock_getres_time64, CLOCK_MONOTONIC, OUT(time64));
    CALL(times, OUT(struct tms));
}

// With no mode set, the calls only read.
static struct timex *query(void) {
    struct timex *state = IN(struct timex, 0);
    // The reserved space at its end, which the kernel clears for a 32-bit caller.
    waive(&state->tai + 1, (char *)(state + 1) - (char *)(&state->tai + 1));
    return state;
}

SCENARIO(clock_tuning) {
    CALL(adjtimex, query());
    CALL(clock_adjtime, CLOCK_REALTIME, query());
    CALL_32(clock_adjtime64, CLOCK_REALTIME, IN(struct __kernel_timex, 0));
}

SCENARIO(sleeps) {
    CALL(nanosleep, IN(old_time, 0, 1), OUT(old_time));
    CALL(clock_nanosleep, CLOCK_MONOTONIC, 0, IN(old_time, 0, 1), OUT(old_time));
    CALL_32(clock_nanosleep_time64, CLOCK_MONOTONIC, 0, IN(time64, 0, 1), OUT(time64));
    keep_interrupting();
    CALL(nanosleep, IN(old_time, 100, 1), OUT(old_time));
    CALL(clock_nanosleep, CLOCK_MONOTONIC, 0, IN(old_time, 100, 1), OUT(old_time));
    CALL(clock_nanosleep, CLOCK_MONOTONIC, TIMER_ABSTIME, IN(old_time, INT32_MAX, 1),
         OUT(old_time));
    CALL_32(clock_nanosleep_time64, CLOCK_MONOTONIC, 0, IN(time64, 100, 1), OUT(time64));
}

SCENARIO(interval_timers) {
    CALL(alarm, 1000);
    CALL(setitimer, ITIMER_REAL, LATER(itimerval), OUT(struct itimerval));
    CALL(getitimer, ITIMER_REAL, OUT(struct itimerval));
}

SCENARIO(posix_timers) {
    int *created = OUT(int);
    CALL(timer_create, CLOCK_MONOTONIC, no_notification(), created);
    int timer = *created;
    CALL(timer_create, CLOCK_MONOTONIC, NULL, OUT(int));
    CALL(timer_settime, timer, 0, LATER(itimerspec), OUT(struct itimerspec));
    CALL_32(timer_settime64, timer, 0, LATER(__kernel_itimerspec), OUT(struct __kernel_itimerspec));
    CALL(timer_gettime, timer, OUT(struct itimerspec));
    CALL_32(timer_gettime64, timer, OUT(struct __kernel_itimerspec));
    CALL(timer_getoverrun, timer);
    CALL(timer_delete, timer);
}

SCENARIO(timer_descriptors) {
    int fd = CALL(timerfd_create, CLOCK_MONOTONIC, TFD_CLOEXEC);
    CALL(timerfd_settime, fd, 0, LATER(itimerspec), OUT(struct itimerspec));
    CALL_32(timerfd_settime64, fd, 0, LATER(__kernel_itimerspec), OUT(struct __kernel_itimerspec));
    CALL(timerfd_gettime, fd, OUT(struct itimerspec));
    CALL_32(timerfd_gettime64, fd, OUT(struct __kernel_itimerspec));
}
