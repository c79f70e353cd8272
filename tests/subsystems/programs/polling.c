#include <poll.h>
#include <signal.h>
#include <sys/epoll.h>
#include <sys/select.h>

#include "show.h"

static int ends[2];
static volatile sig_atomic_t caught;

static void catch_signal(int number) {
    caught = number;
}

static void lists(void) {
    struct pollfd entries[] = {{ends[0], POLLIN, 7}, {ends[1], POLLIN, 9}, {-1, POLLIN, 3}};
    SHOW(poll(entries, 3, 1500));
    printf("%d %d %d\n", entries[0].revents, entries[1].revents, entries[2].revents);
    SHOW(poll(entries + 1, 1, 0));
    SHOW(ppoll(entries + 1, 1, &(struct timespec){0, 1000}, NULL));
}

static void sets(void) {
    int high = (int)MUST(dup2(ends[0], 70)); // in the third 32-bit word
    fd_set readable, writable;
    FD_ZERO(&readable);
    FD_SET(high, &readable);
    FD_SET(ends[1], &readable);
    writable = readable;
    struct timeval timeout = {100, 0};
    SHOW(select(high + 1, &readable, &writable, NULL, &timeout));
    SHOW(FD_ISSET(high, &readable) && !FD_ISSET(ends[1], &readable));
    SHOW(FD_ISSET(ends[1], &writable) && !FD_ISSET(high, &writable));
    timeout = (struct timeval){0, 2000};
    SHOW(select(0, NULL, NULL, NULL, &timeout));
    SHOW(timeout.tv_usec);
}

// The cookies are addresses, and one of them serves two descriptors.
static void cookies(void) {
    static const struct epoll_event first = {EPOLLIN | EPOLLOUT, {.ptr = "first"}};
    struct epoll_event second = {EPOLLOUT, {.ptr = "second"}}, ready[4];
    int epoll = (int)SHOW(epoll_create(1));
    SHOW(epoll_ctl(epoll, EPOLL_CTL_ADD, ends[0], (struct epoll_event *)&first));
    SHOW(epoll_ctl(epoll, EPOLL_CTL_ADD, ends[1], (struct epoll_event *)&first));
    SHOW(epoll_ctl(epoll, EPOLL_CTL_ADD, ends[1], &second)); // fails, so it changes nothing
    for (int round = 0; round < 2; round++) {
        int count = (int)SHOW(epoll_wait(epoll, ready, 4, -1));
        for (int i = 0; i < count; i++)
            printf("%#x %s\n", ready[i].events, (const char *)ready[i].data.ptr);
        SHOW(epoll_ctl(epoll, EPOLL_CTL_MOD, ends[1], &second));
    }
    SHOW(epoll_ctl(epoll, EPOLL_CTL_DEL, ends[0], NULL));
    second.data.u64 = 0x1122334455667788;
    SHOW(epoll_ctl(epoll, EPOLL_CTL_MOD, ends[1], &second));
    SHOW(epoll_pwait2(epoll, ready, 4, &(struct timespec){1, 0}, NULL));
    SHOW(ready[0].data.u64);
}

// Each call lets through a signal that is blocked before and after it.
static void masks(void) {
    sigset_t blocked, none;
    sigemptyset(&none);
    sigemptyset(&blocked);
    sigaddset(&blocked, SIGUSR1);
    signal(SIGUSR1, catch_signal);
    MUST(sigprocmask(SIG_BLOCK, &blocked, NULL));
    int epoll = (int)MUST(epoll_create1(EPOLL_CLOEXEC));
    for (int call = 0; call < 4; call++) {
        caught = 0;
        raise(SIGUSR1);
        SHOW(caught);
        SHOW(call == 0   ? ppoll(NULL, 0, NULL, &none)
             : call == 1 ? pselect(0, NULL, NULL, NULL, NULL, &none)
             : call == 2 ? epoll_pwait(epoll, &(struct epoll_event){0}, 1, -1, &none)
                         : sigsuspend(&none));
        SHOW(caught);
    }
}

int main(void) {
    MUST(pipe(ends));
    MUST(write(ends[1], "x", 1));
    lists();
    sets();
    cookies();
    masks();
}
