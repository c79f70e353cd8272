// All these calls are local, so one ABI may make some that the other does not.
#include <asm/ldt.h>
#include <asm/prctl.h>
#include <linux/futex.h>
#include <linux/membarrier.h>
#include <pthread.h>
#include <stdint.h>
#include <time.h>

#include "show.h"

static void futexes(void) {
    uint32_t word = 5, other = 0;
    struct timespec moment = {0, 1000};
    SHOW(syscall(SYS_futex, &word, FUTEX_WAIT_PRIVATE, 4, NULL));
    SHOW(syscall(SYS_futex, &word, FUTEX_WAIT, 5, &moment));
    SHOW(syscall(SYS_futex, &word, FUTEX_WAIT_BITSET | FUTEX_CLOCK_REALTIME, 5, &moment, NULL, 1));
    SHOW(syscall(SYS_futex, &word, FUTEX_WAKE, sizeof(long)));
    SHOW(syscall(SYS_futex, &word, FUTEX_WAKE_BITSET_PRIVATE, 1, NULL, NULL, 1));
    SHOW(syscall(SYS_futex, &word, FUTEX_REQUEUE_PRIVATE, 1, 1, &other));
    SHOW(syscall(SYS_futex, &word, FUTEX_CMP_REQUEUE_PRIVATE, 1, 1, &other, 4));
    SHOW(syscall(SYS_futex, &word, FUTEX_WAKE_OP_PRIVATE, 1, 1, &other,
                 FUTEX_OP(FUTEX_OP_ADD, 3, FUTEX_OP_CMP_EQ, 0)));
    SHOW(other);
    struct futex_waitv waiter = {5, (uintptr_t)&word, FUTEX_32 | FUTEX_PRIVATE_FLAG, 0};
    SHOW(syscall(SYS_futex_waitv, &waiter, 1, 0, (int64_t[]){0, 1000}, CLOCK_MONOTONIC));
}

static uintptr_t thread_pointer(void) {
#ifdef __i386__
    unsigned short selector;
    __asm__("mov %%gs, %0" : "=r"(selector));
    struct user_desc segment = {.entry_number = selector >> 3};
    MUST(syscall(SYS_get_thread_area, &segment));
    MUST(syscall(SYS_set_thread_area, &segment));
    return segment.base_addr;
#else
    uintptr_t base = 0;
    MUST(syscall(SYS_arch_prctl, ARCH_GET_FS, &base));
    MUST(syscall(SYS_arch_prctl, ARCH_SET_FS, base));
    return base;
#endif
}

int main(void) {
    futexes();
    SHOW(thread_pointer() == (uintptr_t)pthread_self());
    struct robust_list_head *head = NULL;
    size_t size = 0;
    SHOW(syscall(SYS_get_robust_list, getpid(), &head, &size));
    SHOW(size == sizeof *head && head->list.next == &head->list);
    SHOW(syscall(SYS_membarrier, MEMBARRIER_CMD_PRIVATE_EXPEDITED, 0, 0));
    SHOW(syscall(SYS_membarrier, MEMBARRIER_CMD_REGISTER_PRIVATE_EXPEDITED, 0, 0));
    SHOW(syscall(SYS_membarrier, MEMBARRIER_CMD_PRIVATE_EXPEDITED, 0, 0));
}
