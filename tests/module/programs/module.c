// Scenarios for a run under the kernel backend.
#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/uio.h>

#include "../../tree/programs/tree.h"

SCENARIO(reach_the_device) {
    CHECK_FAILS(open("/dev/isocall", O_RDWR), EPERM);
    CHECK(end_of(CHILD(CHECK_FAILS(open("/dev/isocall", O_RDWR), EPERM))) == 0);
    int setting = open("/proc/sys/kernel/ftrace_enabled", O_WRONLY);
    CHECK_FAILS(write(setting, "0", 1), EBUSY);
    CHECK_FAILS(syscall(SYS_delete_module, "isocall", O_NONBLOCK), EWOULDBLOCK);
}

// It reads a pid.
SCENARIO(reach_a_process) {
    char line[32] = "", path[64];
    say("ready\n");
    CHECK(read(STDIN_FILENO, line, sizeof line - 1) > 0);
    CHECK_FAILS(kill(atoi(line), 0), EPERM);
    snprintf(path, sizeof path, "/proc/%d", atoi(line));
    CHECK_FAILS(open(path, O_RDONLY), EACCES);
    snprintf(path, sizeof path, "/proc/%d/task/%d/maps", atoi(line), atoi(line));
    CHECK_FAILS(open(path, O_RDONLY), EACCES);
    CHECK(open("/proc/self/maps", O_RDONLY) >= 0 && open("/proc/1/status", O_RDONLY) >= 0);
}

SCENARIO(huge_lengths) {
    size_t page = (size_t)getpagesize();
    char *memory = mmap(NULL, 2 * page, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    CHECK(munmap(memory + page, page) == 0);
    int file = open("data", O_RDWR | O_CREAT, 0600);
    CHECK(syscall(SYS_write, file, memory, 1 << 24) == (long)page);
    CHECK(lseek(file, 0, SEEK_SET) == 0 && syscall(SYS_read, file, memory, 1 << 24) == (long)page);
    CHECK_FAILS(syscall(SYS_writev, file, memory, INT32_MAX), EINVAL);
    CHECK_FAILS(syscall(SYS_write, file, -page, 100), EFAULT);
    CHECK_FAILS(syscall(SYS_openat, AT_FDCWD, -page, O_RDONLY), EFAULT);
}

// Only root can map it.
SCENARIO(differ_in_page_zero) {
    int flags = MAP_PRIVATE | MAP_ANONYMOUS | MAP_FIXED;
    CHECK(mmap(NULL, 1, PROT_READ | PROT_WRITE, flags, -1, 0) == NULL);
    volatile char *volatile zero = NULL; // or the compiler drops the store
    *zero = sizeof(long);
    CHECK(syscall(SYS_write, STDOUT_FILENO, zero, 1) == 1);
}

static void write_own_width(int number) {
    (void)number;
    CHECK(write(STDOUT_FILENO, &(char){sizeof(long)}, 1) == 1);
}

SCENARIO(differ_in_a_handler) {
    signal(SIGUSR1, write_own_width);
    raise(SIGUSR1);
}

// For each byte of input, it prints how often the leader has slept in 100 lock-step calls.
SCENARIO(count_sleeps) {
    int sink = open("/dev/null", O_WRONLY);
    say("ready\n");
    for (char byte; read(STDIN_FILENO, &byte, 1) == 1;) {
        struct rusage before, after;
        CHECK(getrusage(RUSAGE_SELF, &before) == 0);
        for (int i = 0; i < 100; i++)
            CHECK(write(sink, &byte, 1) == 1);
        CHECK(getrusage(RUSAGE_SELF, &after) == 0);
        dprintf(STDOUT_FILENO, "%ld\n", after.ru_nvcsw - before.ru_nvcsw);
    }
}

// The 32-bit variant never makes these asynchronous calls.
SCENARIO(outrun) {
    int source = open("/dev/zero", O_RDONLY);
    say("ready\n");
    for (char block[512];;)
        CHECK(sizeof(long) == 4 || read(source, block, sizeof block) == sizeof block);
}

#ifdef SYS_modify_ldt
SCENARIO(read_segments) {
    enum {
        READ_DEFAULT = 2
    };
    char table[64];
    memset(table, 'x', sizeof table);
    CHECK(syscall(SYS_modify_ldt, READ_DEFAULT, table, 40) == 40);
    CHECK(table[0] == 0 && table[39] == 0 && table[40] == 'x');
}
#endif

#ifdef __x86_64__
SCENARIO(vsyscall) {
    time_t (*emulated_time)(time_t *) = (void *)0xffffffffff600400;
    agree(emulated_time(NULL));
}
#endif

static void ignore(int number, siginfo_t *info, void *context) {
    (void)number, (void)info, (void)context;
}

static void *work(void *unused) {
    static char block[100000];
    int sink = open("/dev/null", O_WRONLY);
    CHECK(write(sink, block, sizeof block) == sizeof block && close(sink) == 0);
    return unused;
}

SCENARIO(_work) {
    work(NULL);
    _exit(0);
}

// A bit of everything that the module has a state for, whatever becomes of its children.
SCENARIO(churn) {
    handle(SIGCHLD, ignore, SA_RESTART);
    for (int round = 0; round < 2; round++) {
        pid_t child = vfork();
        if (child == 0)
            _exit(execl("/proc/self/exe", "self", "_work", NULL));
        end_of(child);
        end_of(CHILD(join(start(work, NULL))));
        child = CHILD(chatter(NULL));
        nap(2);
        kill(child, SIGTERM);
        end_of(child);
    }
}
