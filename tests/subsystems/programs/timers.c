#include <signal.h>
#include <stdint.h>
#include <sys/time.h>
#include <sys/timerfd.h>
#include <time.h>

#include "show.h"

static const struct itimerspec long_setting = {{7, 8}, {100000, 0}};
static volatile sig_atomic_t caught;

static void catch_signal(int number) {
    caught = number;
}

static void print_setting(struct itimerspec *setting) {
    printf("every %ld s %ld ns, %s\n", (long)setting->it_interval.tv_sec,
           setting->it_interval.tv_nsec, setting->it_value.tv_sec > 0 ? "running" : "stopped");
    memset(setting, 0, sizeof *setting);
}

static void intervals(void) {
    struct itimerval setting;
    SHOW(alarm(100000));
    SHOW(setitimer(ITIMER_REAL, &(struct itimerval){{5, 6}, {100000, 0}}, &setting));
    SHOW(setting.it_value.tv_sec > 0);
    SHOW(getitimer(ITIMER_REAL, &setting));
    printf("every %ld s %ld us\n", (long)setting.it_interval.tv_sec, setting.it_interval.tv_usec);

    sigset_t set, before;
    sigemptyset(&set);
    sigaddset(&set, SIGALRM);
    MUST(sigprocmask(SIG_BLOCK, &set, &before));
    signal(SIGALRM, catch_signal);
    SHOW(setitimer(ITIMER_REAL, &(struct itimerval){.it_value.tv_usec = 1000}, NULL));
    SHOW(sigsuspend(&before));
    SHOW(caught);
}

static void silent_timer(void) {
    struct sigevent event;
    memset(&event, (int)sizeof(long), sizeof event); // junk that differs by ABI
    event.sigev_notify = SIGEV_NONE;
    int timer = -1;
    struct itimerspec setting;
    SHOW(syscall(SYS_timer_create, CLOCK_MONOTONIC, &event, &timer));
    SHOW(syscall(SYS_timer_settime, timer, 0, &long_setting, &setting));
    print_setting(&setting);
    SHOW(syscall(SYS_timer_gettime, timer, &setting));
    print_setting(&setting);
    SHOW(syscall(SYS_timer_getoverrun, timer));
    SHOW(syscall(SYS_timer_delete, timer));
    SHOW(syscall(SYS_timer_delete, timer));

    timer_t through_libc;
    SHOW(timer_create(CLOCK_REALTIME, &event, &through_libc));
    SHOW(timer_settime(through_libc, 0, &long_setting, NULL));
    SHOW(timer_gettime(through_libc, &setting));
    print_setting(&setting);
}

static void descriptor(void) {
    int timer = (int)SHOW(timerfd_create(CLOCK_MONOTONIC, TFD_CLOEXEC));
    struct itimerspec setting;
    SHOW(timerfd_settime(timer, 0, &long_setting, NULL));
    SHOW(timerfd_gettime(timer, &setting));
    print_setting(&setting);
    SHOW(syscall(SYS_timerfd_gettime, timer, &setting));
    print_setting(&setting);
    SHOW(timerfd_settime(timer, TFD_TIMER_ABSTIME, &(struct itimerspec){{0}, {0, 1}}, &setting));
    print_setting(&setting);
    uint64_t expiries = 0;
    SHOW(read(timer, &expiries, sizeof expiries));
    SHOW(expiries);
}

int main(void) {
    intervals();
    silent_timer();
    descriptor();
}
