// A syscall changes no register but that of its result, whatever the monitor makes of the call.
// Each scenario also holds natively.
#include <sys/mman.h>
#include <sys/time.h>

#include "../../tree/programs/tree.h"

// Those of the number, of the six arguments, and one more: on Arm, where a tracer sees a marker.
#ifdef __x86_64__
#define REGISTERS   "rax", "rdi", "rsi", "rdx", "r10", "r8", "r9", "r12"
#define INSTRUCTION "syscall"
#define CLOBBERED   "rcx", "r11",
#define RESULT      0
#elif defined __aarch64__
#define REGISTERS   "x8", "x0", "x1", "x2", "x3", "x4", "x5", "x7"
#define INSTRUCTION "svc 0"
#elif defined __arm__
#define REGISTERS   "r7", "r0", "r1", "r2", "r3", "r4", "r5", "r12"
#define INSTRUCTION "svc 0"
#else
#define REGISTERS   "a7", "a0", "a1", "a2", "a3", "a4", "a5", "a6"
#define INSTRUCTION "ecall"
#endif

#ifndef RESULT
#define CLOBBERED
#define RESULT 1
#endif

#ifndef SYS_mmap
#define SYS_mmap SYS_mmap2
#endif

enum {
    SPARE = 7,
    COUNT = 8,
};

#define ENTER(...) ENTER_WITH(__VA_ARGS__)
#define ENTER_WITH(a, b, c, d, e, f, g, h)                                                         \
    register long r0 __asm__(a) = in[0], r1 __asm__(b) = in[1], r2 __asm__(c) = in[2],             \
                     r3 __asm__(d) = in[3], r4 __asm__(e) = in[4], r5 __asm__(f) = in[5],          \
                     r6 __asm__(g) = in[6], r7 __asm__(h) = in[7];                                 \
    __asm__ volatile(INSTRUCTION                                                                   \
                     : "+r"(r0), "+r"(r1), "+r"(r2), "+r"(r3), "+r"(r4), "+r"(r5), "+r"(r6),       \
                       "+r"(r7)                                                                    \
                     :                                                                             \
                     : CLOBBERED "memory");                                                        \
    long out[COUNT] = {r0, r1, r2, r3, r4, r5, r6, r7}

// The number, and then the arguments.
#define CALL(...) call((long[COUNT]){__VA_ARGS__, [SPARE] = 0x5a5a5a5a})

__attribute__((noinline)) static long call(const long *in) {
    ENTER(REGISTERS);
    for (int i = 0; i < COUNT; i++)
        CHECK(i == RESULT || out[i] == in[i]);
    return out[RESULT];
}

static struct channel wakeup;

static void wake(int number, siginfo_t *info, void *context) {
    (void)info, (void)context;
    put(wakeup, number);
}

static void alarm_soon(void) {
    CHECK(setitimer(ITIMER_REAL, &(struct itimerval){.it_value.tv_usec = 100000}, NULL) == 0);
}

SCENARIO(registers_survive) {
    // Skipped in a follower.
    CHECK(CALL(SYS_getppid, 1, 2, 3, 4, 5, 6) == getppid());
    // Run with other words.
    CHECK(CALL(SYS_openat, AT_FDCWD, (long)"/etc/ld.so.missing", O_RDONLY) == -ENOENT);
    // Replaced by several calls of the monitor's.
    write_file("data", "text", 0600);
    long memory = CALL(SYS_mmap, 0, 4, PROT_READ, MAP_PRIVATE, open("data", O_RDONLY));
    CHECK(!strcmp((char *)memory, "text"));
    pid_t child = CHILD();
    CHECK(CALL(SYS_wait4, child) == child);
}

SCENARIO(registers_survive_restarts) {
    int number = 0;
    wakeup = channel();
    handle(SIGALRM, wake, SA_RESTART);
    alarm_soon();
    CHECK(CALL(SYS_read, wakeup.out, (long)&number, sizeof number) == sizeof number);
    // Only under a tracer does an ignored signal interrupt these, each in its own way.
    signal(SIGALRM, SIG_IGN);
    alarm_soon();
    CHECK(CALL(SYS_nanosleep, (long)(long[]){0, 300000000}) == 0);
    alarm_soon();
    uint64_t set = 1 << (SIGUSR1 - 1);
    CHECK(CALL(SYS_rt_sigtimedwait, (long)&set, 0, (long)(long[]){0, 300000000}, sizeof set) ==
          -EAGAIN);
}
