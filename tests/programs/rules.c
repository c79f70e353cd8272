// Attempts on the rules that always hold. None would do harm if it succeeded.
#include <fcntl.h>
#include <linux/sched.h>
#include <linux/seccomp.h>
#include <signal.h>
#include <sys/mman.h>
#include <sys/personality.h>
#include <sys/stat.h>
#include <sys/syscall.h>

#include "scenario.h"

enum {
    NOBODY_THERE = 0x7ffffff0,
    UNHEARD_OF = 0x7f00,
};

SCENARIO(unknown_command) {
    CHECK_FAILS(fcntl(STDIN_FILENO, UNHEARD_OF), EINVAL);
}

// The kernel itself would give each of these another result.
SCENARIO(side_doors) {
    CHECK_FAILS(syscall(SYS_io_uring_setup, 0, NULL), ENOSYS);
    CHECK_FAILS(syscall(SYS_ptrace, 0x7f, NOBODY_THERE, 0, 0), EPERM);
    CHECK_FAILS(syscall(SYS_process_vm_readv, getpid(), NULL, 0, NULL, 0, 0), EPERM);
    CHECK_FAILS(syscall(SYS_process_vm_writev, getpid(), NULL, 0, NULL, 0, 0), EPERM);
    CHECK_FAILS(syscall(SYS_pidfd_getfd, -1, 0, 0), EPERM);
    CHECK_FAILS(syscall(SYS_userfaultfd, -1), EPERM);
    CHECK_FAILS(
        syscall(SYS_seccomp, SECCOMP_SET_MODE_FILTER, SECCOMP_FILTER_FLAG_NEW_LISTENER, NULL),
        EINVAL);
    CHECK_FAILS(syscall(SYS_personality, READ_IMPLIES_EXEC), EPERM);
    CHECK_FAILS(syscall(SYS_clone, CLONE_UNTRACED | CLONE_THREAD, 0, 0, 0, 0), EPERM);
    CHECK_FAILS(kill(getppid(), 0), EPERM);
}

SCENARIO(writable_later) {
    int file = open("data", O_RDWR | O_CREAT, 0600);
    CHECK(write(file, "x", 1) == 1);
    void *page = mmap(NULL, 1, PROT_READ, MAP_SHARED, file, 0);
    CHECK(page == MAP_FAILED || mprotect(page, 1, PROT_READ | PROT_WRITE) == -1);
}

// In the rest, the odd variant tries what it may not do alone. The effect is the folder `marker`.

SCENARIO(nothing) {
}

SCENARIO(mark) {
    mkdir(ODD ? "marker" : "usual", 0700);
}

SCENARIO(execute) {
    execl("/proc/self/exe", "rules", ODD ? "mark" : "nothing", NULL);
}

SCENARIO(make_executable) {
    char *pages = mmap(NULL, 4096, PROT_READ, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    CHECK(mprotect(pages, 4096, ODD ? PROT_READ | PROT_EXEC : PROT_READ) == 0);
    scenario_mark();
}
