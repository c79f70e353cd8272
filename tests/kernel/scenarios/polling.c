// Waiting for descriptors.
#include <asm/poll.h>
#include <linux/eventpoll.h>
#include <linux/time_types.h>

#include "scenario.h"

#define MASK        SIZED_IN(uint64_t, 0x100000200)
#define SECOND(tag) IN(struct tag, 1, 2)

static struct pollfd *both_ends(struct pipe pipe) {
    struct pollfd *entries = OUTS(struct pollfd, 2);
    entries[0].fd = pipe.reader;
    entries[1].fd = pipe.writer;
    entries[0].events = entries[1].events = POLLIN;
    return entries;
}

SCENARIO(poll) {
    struct pipe pipe = new_pipe();
    CALL(poll, both_ends(pipe), 2, 1000);
    CALL(ppoll, both_ends(pipe), 2, SECOND(__kernel_old_timespec), MASK);
    CALL_32(ppoll_time64, both_ends(pipe), 2, SECOND(__kernel_timespec), MASK);
    keep_interrupting();
    CALL(ppoll, IN(struct pollfd, pipe.writer, POLLIN, UNSET), 1,
         IN(struct __kernel_old_timespec, 100, 0), NULL, 0);
    CALL(pause);
}

// Of 64 descriptors, which fill the words of either ABI.
#define SET(pipe)  IN(uint64_t, 1 << (pipe).reader | 1 << (pipe).writer)
#define SETS(pipe) 64, SET(pipe), SET(pipe), SET(pipe)

SCENARIO(select) {
    struct pipe pipe = new_pipe();
    CALL_64(select, SETS(pipe), SECOND(__kernel_old_timeval));
    CALL_32(_newselect, SETS(pipe), SECOND(__kernel_old_timeval));
    CALL_32(select, INS(long, 64, (long)SET(pipe), 0, 0, (long)SECOND(__kernel_old_timeval)));
    CALL(pselect6, SETS(pipe), SECOND(__kernel_old_timespec),
         INS(long, (long)IN(uint64_t, 1), sizeof(uint64_t)));
    CALL_32(pselect6_time64, SETS(pipe), SECOND(__kernel_timespec), NULL);
    uint8_t *few = poisoned(sizeof(long)); // the kernel writes whole words
    *few = 0;
    CALL(pselect6, 2, NULL, few, NULL, IN(struct __kernel_old_timespec, 0), NULL);
    keep_interrupting();
    CALL(pselect6, 64, NULL, NULL, SET(pipe), IN(struct __kernel_old_timespec, 100, 0), NULL);
}

SCENARIO(epoll) {
    struct pipe pipe = new_pipe();
    CALL(epoll_create, 1);
    int fd = CALL(epoll_create1, EPOLL_CLOEXEC);
    CALL(epoll_ctl, fd, EPOLL_CTL_ADD, pipe.reader, IN(struct epoll_event, EPOLLIN, 0x100000002));
    CALL(epoll_ctl, fd, EPOLL_CTL_ADD, pipe.writer, IN(struct epoll_event, EPOLLOUT, 3));
    CALL(epoll_wait, fd, OUTS(struct epoll_event, 3), 3, 0);
    CALL(epoll_pwait, fd, OUTS(struct epoll_event, 3), 3, 0, MASK);
    CALL(epoll_pwait2, fd, OUTS(struct epoll_event, 1), 1, SECOND(__kernel_timespec), MASK);
    CALL(epoll_ctl, fd, EPOLL_CTL_DEL, pipe.reader, OUT(struct epoll_event));
}

SCENARIO(event_counters) {
    CALL(eventfd, 1);
    CALL(eventfd2, 1, 0);
}
