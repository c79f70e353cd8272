// What a variant gets only under the monitor: private files, shared facts and refusals.
#include <fcntl.h>
#include <sys/auxv.h>
#include <sys/mman.h>
#include <sys/random.h>
#include <sys/sendfile.h>
#include <sys/syscall.h>
#include <time.h>

#include "scenario.h"

enum {
    UNASSIGNED_SYSCALL = 1000,
};

// Each variant's root has its own, which holds the size of that ABI's word.
static const char library[] = "/usr/lib/libisocall-test.so";

static int open_library(void) {
    int file = open(library, O_RDONLY);
    CHECK(file >= 0);
    return file;
}

SCENARIO(own_copy) {
    char digit = 0;
    int file = open_library();
    CHECK(read(file, &digit, 1) == 1 && digit == '0' + sizeof(long));
    const char *mapped = mmap(NULL, 1, PROT_READ | PROT_EXEC, MAP_PRIVATE, file, 0);
    CHECK(mapped != MAP_FAILED && *mapped == digit);
    CHECK(close(file) == 0);
}

SCENARIO(numbers) {
    for (size_t i = 0; i < sizeof(long); i++)
        open_library();
    CHECK(open("/dev/null", O_RDONLY) == 3);
    CHECK(dup(3) == 4);
}

SCENARIO(write_private) {
    int file = open_library();
    CHECK_FAILS(write(file, "x", 1), EBADF);
    CHECK_FAILS(ftruncate(file, 0), EBADF);
    CHECK_FAILS(mmap(NULL, 1, PROT_READ | PROT_WRITE, MAP_SHARED, file, 0), EACCES);
}

SCENARIO(send_private) {
    int file = open_library();
    CHECK_FAILS(sendfile(STDOUT_FILENO, file, NULL, 1), EBADF);
    CHECK_FAILS(copy_file_range(file, NULL, STDOUT_FILENO, NULL, 1, 0), EBADF);
    CHECK_FAILS(dup2(file, STDIN_FILENO), EBADF);
}

// The test changes the library while this waits.
SCENARIO(changed_library) {
    char byte;
    int file = open(library, O_RDONLY);
    CHECK(file > 3 && close(file) == 0);
    say("ready\n");
    CHECK(read(STDIN_FILENO, &byte, 1) == 0);
    CHECK_FAILS(open(library, O_RDONLY), ENOENT); // as on the leader's file system
}

// An i386 program may keep it as its way into the kernel, but finds no function in it.
SCENARIO(vdso) {
    const void *image = (const void *)getauxval(AT_SYSINFO_EHDR);
    CHECK(!image || (sizeof(long) == 4 && !memmem(image, 4096, "__vdso_", 7)));
}

// The write is compared, so it succeeds only if all variants were told the same.
SCENARIO(shared_facts) {
    struct timespec now;
    unsigned long long noise[2];
    CHECK(clock_gettime(CLOCK_REALTIME, &now) == 0);
    CHECK(getrandom(noise, sizeof noise, 0) == sizeof noise);
    dprintf(STDOUT_FILENO, "%lld %ld %d %llx\n", (long long)now.tv_sec, now.tv_nsec, getpid(),
            noise[0]);
}

SCENARIO(own_memory) {
    CHECK_FAILS(open("/proc/self/mem", O_RDWR), EACCES);
    CHECK_FAILS(open("/proc/thread-self/mem", O_WRONLY), EACCES);
    CHECK(symlink("/proc/self/mem", "innocent") == 0);
    CHECK_FAILS(open("innocent", O_WRONLY), EACCES);
    CHECK(open("/dev/null", O_RDONLY) == 3);
}

SCENARIO(monitor_status) {
    char path[32];
    snprintf(path, sizeof path, "/proc/%d/status", getppid());
    CHECK_FAILS(open(path, O_RDONLY), EACCES);
}

SCENARIO(shared_mapping) {
    int file = open("data", O_RDWR | O_CREAT, 0600);
    CHECK(write(file, "x", 1) == 1);
    CHECK(mmap(NULL, 1, PROT_READ | PROT_WRITE, MAP_SHARED, file, 0) == MAP_FAILED);
}

SCENARIO(unassigned) {
    for (int i = 0; i < 3; i++)
        CHECK_FAILS(syscall(UNASSIGNED_SYSCALL), ENOSYS);
}
