// What the syscall interface uses but the kernel's UAPI headers leave out. Clang lays it out for
// each ABI like the rest, and tests/references/test_supplement.py compares it with glibc's view.
#include <asm/signal.h>
#include <linux/types.h>

// Results that only a tracer sees: the kernel restarts the call or turns them into EINTR.
#define ERESTARTSYS           512
#define ERESTARTNOINTR        513
#define ERESTARTNOHAND        514
#define ERESTART_RESTARTBLOCK 516

#define F_OK 0
#define X_OK 1
#define W_OK 2
#define R_OK 4

struct linux_dirent64 {
    __u64 d_ino;
    __s64 d_off;
    unsigned short d_reclen;
    unsigned char d_type;
    char d_name[];
};

// What getdents yields. The file's type is in the last byte of each record.
struct linux_dirent {
    unsigned long d_ino;
    long d_off;
    unsigned short d_reclen;
    char d_name[];
};

// What rt_sigaction takes. UAPI's struct sigaction is the legacy one on some ABIs.
struct rt_sigaction {
    __sighandler_t sa_handler_address;
    unsigned long sa_flags;
#ifdef SA_RESTORER
    void (*sa_restorer)(void);
#endif
    unsigned long sa_mask[8 / sizeof(long)];
};
