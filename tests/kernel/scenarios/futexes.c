// Futexes.
#include <linux/futex.h>
#include <linux/time_types.h>

#include "scenario.h"

#define WORD         IN(uint32_t, 1)
#define SOON(tag)    IN(struct tag, 0, 1)
#define WAITER(word) {.uaddr = (uintptr_t)(word), .flags = FUTEX2_SIZE_U32}

SCENARIO(futexes) {
    CALL(futex, OUT(uint32_t), FUTEX_WAKE_PRIVATE, 1);
    CALL(futex, OUT(uint32_t), FUTEX_WAKE_BITSET, 1, NULL, NULL, 1);
    CALL(futex, WORD, FUTEX_WAIT_PRIVATE, 1, SOON(__kernel_old_timespec));
    CALL_32(futex_time64, WORD, FUTEX_WAIT_PRIVATE, 1, SOON(__kernel_timespec));
    CALL(futex, WORD, FUTEX_WAIT_BITSET_PRIVATE, 1, SOON(__kernel_old_timespec), NULL, 1);
    CALL(futex, WORD, FUTEX_CMP_REQUEUE_PRIVATE, 1, 1, OUT(uint32_t), 1);
    CALL(futex, OUT(uint32_t), FUTEX_WAKE_OP_PRIVATE, 1, 1, WORD, FUTEX_OP_ADD << 28 | 1 << 12);
    CALL(futex_wake, OUT(uint32_t), 1, 1, FUTEX2_SIZE_U32);
    CALL(futex_wait, WORD, 1, 1, FUTEX2_SIZE_U32, SOON(__kernel_timespec), 0);
}

// A spec does not follow the addresses in an array of waiters: no follower skips these calls.
SCENARIO(futex_waiters) {
    uint32_t *words = shared_page();
    CALL(futex_requeue, INS(struct futex_waitv, WAITER(words), WAITER(words + 1)), 0, 1, 1);
    long parent = SET_UP(getpid);
    if (SET_UP(fork) == 0) {
        while (SET_UP(getppid) == parent) {
            SET_UP(futex, words, FUTEX_WAKE, 1);
            SET_UP(sched_yield);
        }
        return;
    }
    CALL(futex_waitv, INS(struct futex_waitv, WAITER(words)), 1, 0,
         IN(struct __kernel_timespec, INT32_MAX, 0), 0);
}
