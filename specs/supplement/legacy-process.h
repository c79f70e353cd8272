// What old syscalls on signals, limits and clocks take, and the UAPI headers leave out.
#include <asm/signal.h>
#include <linux/types.h>

// Proposed for Linux, and never adopted. Some distributions' glibc asks for it at start-up.
#define ARCH_CET_STATUS 0x3001

struct old_sigaction {
    __sighandler_t sa_handler_address;
    unsigned long sa_mask;
    unsigned long sa_flags;
    void (*sa_restorer)(void);
};

// What the first getrlimit yields on a 32-bit ABI, whose limits were signed.
struct old_rlimit {
    unsigned long rlim_cur, rlim_max;
};

// What stime takes.
struct old_time {
    __kernel_old_time_t tv_sec;
};
