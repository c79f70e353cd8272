// Every build does the same, and must get what it would get natively.
#include <fcntl.h>
#include <signal.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <sys/uio.h>
#include <time.h>

#include "scenario.h"

enum {
    PAGE = 4096,
};

static char *const nowhere = (char *)8;
static volatile sig_atomic_t caught;

static void note(int number) {
    caught = number;
}

static void catch_signal(int number) {
    CHECK(sigaction(number, &(struct sigaction){.sa_handler = note}, NULL) == 0);
}

static char *allocate(size_t size) {
    char *memory = mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    CHECK(memory != MAP_FAILED);
    return memory;
}

// The bytes end where an inaccessible page starts.
static char *before_guard(const char *bytes, size_t size) {
    char *guard = allocate(2 * PAGE) + PAGE;
    CHECK(mprotect(guard, PAGE, PROT_NONE) == 0);
    return memcpy(guard - size, bytes, size);
}

static void await_end_of_input(void) {
    char byte;
    CHECK(read(STDIN_FILENO, &byte, 1) == 0);
}

SCENARIO(status) {
    exit(atoi(arguments[0]));
}

SCENARIO(files) {
    struct stat status;
    char text[4] = "";
    CHECK(mkdir("folder", 0750) == 0);
    int file = open("folder/old", O_RDWR | O_CREAT | O_EXCL | O_APPEND, 0640);
    CHECK(write(file, "once", 4) == 4);
    CHECK(lseek(file, 0x100000002, SEEK_SET) == 0x100000002);
    CHECK(pread(file, text, 3, 1) == 3 && !strcmp(text, "nce"));
    CHECK(rename("folder/old", "folder/new") == 0);
    CHECK(stat("folder/new", &status) == 0 && status.st_size == 4);
    CHECK_FAILS(unlink("folder/old"), ENOENT);
}

SCENARIO(bad_pointers) {
    int file = open("data", O_RDWR | O_CREAT, 0600);
    CHECK(write(file, "data", 4) == 4);
    CHECK_FAILS(syscall(SYS_write, file, nowhere, 4), EFAULT);
    CHECK_FAILS(syscall(SYS_write, file, NULL, 4), EFAULT);
    CHECK_FAILS(syscall(SYS_writev, file, nowhere, 1), EFAULT);
    CHECK_FAILS(writev(file, &(struct iovec){nowhere, 4}, 1), EFAULT);
    CHECK(lseek(file, 0, SEEK_SET) == 0);
    CHECK_FAILS(syscall(SYS_read, file, nowhere, 4), EFAULT);
    CHECK_FAILS(syscall(SYS_read, file, "read-only", 4), EFAULT);
    CHECK_FAILS(syscall(SYS_openat, AT_FDCWD, nowhere, O_RDONLY), EFAULT);
    CHECK_FAILS(syscall(SYS_mkdirat, AT_FDCWD, NULL, 0700), EFAULT);
    CHECK_FAILS(syscall(SYS_mkdirat, AT_FDCWD, before_guard("endless", 7), 0700), EFAULT);
    CHECK_FAILS(syscall(SYS_uname, nowhere), EFAULT);
    CHECK_FAILS(syscall(SYS_nanosleep, nowhere, NULL), EFAULT);
    CHECK_FAILS(syscall(SYS_pipe2, nowhere, 0), EFAULT);
}

SCENARIO(guard_pages) {
    int file = open(before_guard("data", 5), O_RDWR | O_CREAT, 0600);
    CHECK(write(file, before_guard("edge", 4), 4) == 4);
    char *room = before_guard("....", 4);
    CHECK(pread(file, room, PAGE, 0) == 4 && !memcmp(room, "edge", 4));
}

SCENARIO(long_path) {
    static char path[3 * PAGE];
    memset(path, 'a', sizeof path - 1);
    CHECK_FAILS(mkdir(path, 0700), ENAMETOOLONG);
}

SCENARIO(abort) {
    abort();
}

SCENARIO(crash) {
    *(volatile char *)arguments[0] = 0; // there is no argument, so this is null
}

static long write_to_broken_pipe(void) {
    int ends[2];
    CHECK(pipe(ends) == 0 && close(ends[0]) == 0);
    return write(ends[1], "x", 1);
}

SCENARIO(broken_pipe) {
    write_to_broken_pipe();
}

SCENARIO(ignored_broken_pipe) {
    signal(SIGPIPE, SIG_IGN);
    CHECK_FAILS(write_to_broken_pipe(), EPIPE);
}

SCENARIO(alarm) {
    catch_signal(SIGALRM);
    struct timespec left;
    CHECK(alarm(1000) == 0 && alarm(2) > 900);
    CHECK_FAILS(nanosleep(&(struct timespec){.tv_sec = 60}, &left), EINTR);
    CHECK(caught == SIGALRM && left.tv_sec > 0 && left.tv_sec < 60);
}

SCENARIO(blocked_signal) {
    sigset_t set;
    sigemptyset(&set);
    sigaddset(&set, SIGUSR1);
    catch_signal(SIGUSR1);
    CHECK(sigprocmask(SIG_BLOCK, &set, NULL) == 0 && raise(SIGUSR1) == 0 && !caught);
    CHECK(sigprocmask(SIG_UNBLOCK, &set, NULL) == 0 && caught == SIGUSR1);
}

SCENARIO(wait) {
    say("ready\n");
    await_end_of_input();
}

SCENARIO(busy) {
    say("ready\n");
    for (;;)
        __asm__ volatile("");
}

SCENARIO(one_write) {
    size_t size = (size_t)atol(arguments[0]);
    CHECK(write(STDOUT_FILENO, memset(allocate(size), 'x', size), size) == (ssize_t)size);
    await_end_of_input();
}

SCENARIO(working_folder) {
    char path[PAGE];
    say(getcwd(path, sizeof path) ? path : strerror(errno));
    say("\n");
    say(getcwd(path, sizeof path) ? path : strerror(errno));
    say("\n");
}
