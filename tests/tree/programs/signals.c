// Delivery of signals. Each scenario also holds natively.
#include <mqueue.h>
#include <poll.h>
#include <setjmp.h>
#include <sys/select.h>
#include <sys/signalfd.h>
#include <sys/time.h>

#include "tree.h"

static volatile sig_atomic_t count;
static siginfo_t last;
static struct channel wakeup;

static void note(int number, siginfo_t *info, void *context) {
    (void)number, (void)context;
    last = *info;
    count++;
}

static void note_and_wake(int number, siginfo_t *info, void *context) {
    note(number, info, context);
    put(wakeup, number);
}

// Both timers ask for the old setting, since a 32-bit musl always does.
static void alarm_in(long ms, long interval_ms) {
    struct itimerval setting = {{0, interval_ms * 1000}, {0, ms * 1000}};
    CHECK(setitimer(ITIMER_REAL, &setting, &(struct itimerval){0}) == 0);
}

SCENARIO(details_of_a_sender) {
    handle(SIGUSR1, note, 0);
    mask(SIG_BLOCK, SIGUSR1);
    pid_t child = CHILD(kill(getppid(), SIGUSR1));
    await_signal();
    CHECK(last.si_code == SI_USER && last.si_pid == child && last.si_uid == getuid());
    mask(SIG_UNBLOCK, SIGUSR1);
    CHECK(raise(SIGUSR1) == 0 && count == 2 && last.si_code == SI_TKILL && last.si_pid == getpid());
}

SCENARIO(details_of_a_child) {
    handle(SIGCHLD, note, 0);
    mask(SIG_BLOCK, SIGCHLD);
    pid_t child = CHILD(_exit(6));
    await_signal();
    CHECK(last.si_code == CLD_EXITED && last.si_pid == child && last.si_status == 6);
    agree(last.si_utime + last.si_stime);
}

SCENARIO(interrupted_calls) {
    handle(SIGALRM, note, 0);
    alarm_in(20, 20);
    struct timespec left;
    CHECK_FAILS(read(channel().out, &(char){0}, 1), EINTR);
    CHECK_FAILS(poll(NULL, 0, -1), EINTR);
    CHECK_FAILS(pause(), EINTR);
    CHECK_FAILS(nanosleep(&(struct timespec){1000, 0}, &left), EINTR);
    CHECK(left.tv_sec > 0);
    agree(left.tv_nsec + count);
    alarm_in(0, 0);
}

SCENARIO(restarted_calls) {
    wakeup = channel();
    handle(SIGALRM, note_and_wake, SA_RESTART);
    alarm_in(10, 0);
    CHECK(take(wakeup) == SIGALRM);
    pid_t child = CHILD(take(wakeup));
    alarm_in(10, 0);
    CHECK(end_of(child) == 0 && count == 2);
}

SCENARIO(ignored_signals_interrupt_nothing) {
    signal(SIGALRM, SIG_IGN);
    alarm_in(5, 5);
    sigset_t set = mask(SIG_BLOCK, SIGUSR1);
    CHECK(poll(NULL, 0, 30) == 0 && usleep(30000) == 0);
    alarm_in(5, 0);
    CHECK_FAILS(sigtimedwait(&set, NULL, &(struct timespec){0, 30000000}), EAGAIN);
}

SCENARIO(masks_of_calls) {
    sigset_t none;
    sigemptyset(&none);
    handle(SIGUSR1, note, 0);
    mask(SIG_BLOCK, SIGUSR1);
    raise(SIGUSR1);
    CHECK_FAILS(ppoll(NULL, 0, NULL, &none), EINTR);
    raise(SIGUSR1);
    CHECK(count == 1);
    CHECK_FAILS(pselect(0, NULL, NULL, NULL, NULL, &none), EINTR);
    CHECK(count == 2);
}

SCENARIO(unblocking_delivers_at_once) {
    sigset_t both;
    sigemptyset(&both);
    for (int i = 0; i < 2; i++) {
        int number = i ? SIGUSR1 : SIGUSR2;
        handle(number, note, 0);
        mask(SIG_BLOCK, number);
        sigaddset(&both, number);
        CHECK(kill(getpid(), number) == 0 && kill(getpid(), number) == 0);
    }
    sigset_t pending;
    CHECK(sigpending(&pending) == 0 && sigismember(&pending, SIGUSR2) && count == 0);
    CHECK(sigprocmask(SIG_UNBLOCK, &both, NULL) == 0 && count > 0);
    agree(count);
    CHECK(count == 2);
}

static void expire_soon(timer_t timer) {
    struct itimerspec soon = {.it_value.tv_nsec = 1000000}, old;
    CHECK(timer_settime(timer, 0, &soon, &old) == 0);
}

static void start_timer(int number, void *value) {
    timer_t timer;
    struct sigevent event = {
        .sigev_notify = SIGEV_SIGNAL, .sigev_signo = number, .sigev_value.sival_ptr = value};
    CHECK(timer_create(CLOCK_MONOTONIC, &event, &timer) == 0);
    expire_soon(timer);
}

SCENARIO(pointers_come_back) {
    int own[2];
    handle(SIGUSR1, note, 0);
    mask(SIG_BLOCK, SIGUSR1);
    start_timer(SIGUSR1, own);
    await_signal();
    CHECK(last.si_code == SI_TIMER && last.si_value.sival_ptr == own);
    CHECK(sigqueue(getpid(), SIGUSR1, (union sigval){.sival_ptr = own + 1}) == 0);
    await_signal();
    CHECK(last.si_code == SI_QUEUE && last.si_value.sival_ptr == own + 1);
}

SCENARIO(a_pointer_comes_back_from_sigwaitinfo) {
    sigset_t set = mask(SIG_BLOCK, SIGUSR1);
    start_timer(SIGUSR1, &set);
    CHECK(sigwaitinfo(&set, &last) == SIGUSR1 && last.si_value.sival_ptr == &set);
}

static void wake_with(union sigval value) {
    put(wakeup, *(int *)value.sival_ptr);
}

SCENARIO(a_timer_starts_a_thread) {
    int value = 7;
    timer_t timer;
    struct sigevent event = {.sigev_notify = SIGEV_THREAD,
                             .sigev_notify_function = wake_with,
                             .sigev_value.sival_ptr = &value};
    wakeup = channel();
    CHECK(timer_create(CLOCK_MONOTONIC, &event, &timer) == 0);
    expire_soon(timer);
    CHECK(take(wakeup) == value);
}

SCENARIO(a_message_queue_notifies) {
    char name[32];
    snprintf(name, sizeof name, "/isocall-tree-%d", getpid());
    mqd_t queue = mq_open(name, O_RDWR | O_CREAT, 0600, NULL);
    CHECK(mq_unlink(name) == 0);
    handle(SIGUSR1, note, 0);
    struct sigevent event = {
        .sigev_notify = SIGEV_SIGNAL, .sigev_signo = SIGUSR1, .sigev_value.sival_ptr = name};
    CHECK(mq_notify(queue, &event) == 0 && mq_send(queue, "", 0, 0) == 0);
    CHECK(count == 1 && last.si_code == SI_MESGQ && last.si_value.sival_ptr == name);
}

enum {
    QUEUED = 40, // a real-time signal that both libcs leave to the program
    MANY = 50
};

static void count_in_order(int number, siginfo_t *info, void *context) {
    CHECK(info->si_value.sival_int == count);
    if (count == 1)
        usleep(250000); // longer than the monitor holds the next ones for a call
    agree(info->si_pid);
    note(number, info, context);
}

static void queue_many(pid_t target) {
    for (int i = 0; i < MANY; i++)
        CHECK(sigqueue(target, QUEUED, (union sigval){.sival_int = i}) == 0);
}

SCENARIO(queued_signals_pile_up) {
    handle(QUEUED, count_in_order, 0);
    mask(SIG_BLOCK, QUEUED);
    CHECK(end_of(CHILD(queue_many(getppid()))) == 0);
    mask(SIG_UNBLOCK, QUEUED);
    while (count < MANY)
        agree(count);
}

SCENARIO(queued_signals_arrive_between_calls) {
    handle(QUEUED, count_in_order, SA_RESTART);
    pid_t child = CHILD(queue_many(getppid()));
    while (count < MANY)
        agree(count);
    CHECK(end_of(child) == 0);
}

SCENARIO(reading_signals_from_a_descriptor) {
    sigset_t set = mask(SIG_BLOCK, QUEUED);
    int source = signalfd(-1, &set, 0);
    pid_t child = CHILD(queue_many(getppid()));
    for (int i = 0; i < MANY; i++) {
        struct signalfd_siginfo info;
        CHECK(read(source, &info, sizeof info) == sizeof info);
        CHECK(info.ssi_int == i && info.ssi_pid == (unsigned)child);
    }
}

SCENARIO(broken_pipes) {
    struct channel broken = channel();
    close(broken.out);
    CHECK(end_of(CHILD(put(broken, 0))) == SIGPIPE);
    handle(SIGPIPE, note, 0);
    CHECK_FAILS(write(broken.in, "", 1), EPIPE);
    CHECK(count == 1);
}

static void reap(int number, siginfo_t *info, void *context) {
    (void)number, (void)info, (void)context;
    int saved = errno;
    while (waitpid(-1, NULL, WNOHANG) > 0)
        count++;
    errno = saved;
}

SCENARIO(a_storm_of_children) {
    handle(SIGCHLD, reap, SA_RESTART);
    for (int i = 0; i < MANY; i++)
        agree(CHILD() + count);
    mask(SIG_BLOCK, SIGCHLD);
    while (count < MANY)
        await_signal();
}

SCENARIO(a_storm_of_timers) {
    handle(SIGALRM, note, SA_RESTART);
    alarm_in(2, 2);
    while (count < MANY) {
        agree(count);
        void *volatile memory = malloc(1 << 20); // local calls
        free(memory);
    }
    alarm_in(0, 0);
}

SCENARIO(spinning_without_calls) {
    handle(SIGALRM, note, 0);
    alarm_in(10, 0);
    while (!count)
        continue;
    CHECK(last.si_code == SI_KERNEL);
}

SCENARIO(spinning_with_local_calls) {
    handle(SIGALRM, note, 0);
    alarm_in(10, 0);
    while (!count)
        sched_yield();
}

static sigjmp_buf recovery;

static void recover(int number, siginfo_t *info, void *context) {
    note(number, info, context);
    siglongjmp(recovery, 1);
}

SCENARIO(jumping_out_of_handlers) {
    static char spare[1 << 16];
    CHECK(sigaltstack(&(stack_t){.ss_sp = spare, .ss_size = sizeof spare}, NULL) == 0);
    handle(SIGSEGV, recover, SA_ONSTACK);
    handle(SIGALRM, recover, 0);
    if (!sigsetjmp(recovery, 1))
        crash();
    CHECK(last.si_code == SEGV_MAPERR);
    if (!sigsetjmp(recovery, 1)) {
        alarm_in(5, 0);
        block(NULL);
    }
    CHECK(count == 2);
}

SCENARIO(a_fault_signal_can_be_sent) {
    void *(*const ways[])(void *) = {block, spin, chatter};
    for (int i = 0; i < 3; i++) {
        pid_t child = CHILD(ways[i](NULL));
        nap(5);
        CHECK(kill(child, SIGSEGV) == 0 && end_of(child) == SIGSEGV);
    }
}

SCENARIO(a_handler_runs_once) {
    handle(SIGUSR1, note, SA_RESETHAND);
    CHECK(end_of(CHILD(raise(SIGUSR1); CHECK(count == 1); raise(SIGUSR1))) == SIGUSR1);
}

SCENARIO(continuing_runs_a_handler) {
    handle(SIGCONT, note, 0);
    pid_t child = CHILD(raise(SIGSTOP); agree(count); _exit(count));
    CHECK(waitpid(child, NULL, WUNTRACED) == child && kill(child, SIGCONT) == 0);
    CHECK(end_of(child) == EXITED(1));
}

SCENARIO(signalling_the_own_group) {
    handle(SIGUSR1, note, 0);
    CHECK(kill(0, SIGUSR1) == 0 && count == 1);
    nap(50);
    CHECK(count == 1);
}
