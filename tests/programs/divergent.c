// The odd build differs from the others in one place.
#include <fcntl.h>
#include <signal.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <sys/uio.h>
#include <time.h>

#include "scenario.h"

enum {
    UNKNOWN_OPEN_FLAG = 1 << 30,
    I386_WRITE = 4,
    X32_BIT = 0x40000000,
};

static char large[(3 << 20) + 100];

static int open_data(void) {
    int file = open("data", O_RDWR);
    CHECK(file >= 0);
    return file;
}

SCENARIO(byte) {
    say(ODD ? "the secret is 4711\n" : "the secret is 4712\n");
}

SCENARIO(last_byte) {
    memset(large, 'a', sizeof large);
    large[sizeof large - 1] = ODD ? 'y' : 'x';
    CHECK(write(STDOUT_FILENO, large, sizeof large) > 0);
}

SCENARIO(first_byte_of_a_chunk) {
    memset(large, 'a', sizeof large);
    large[1 << 20] = ODD ? 'y' : 'x';
    CHECK(write(STDOUT_FILENO, large, sizeof large) > 0);
}

SCENARIO(length) {
    say(ODD ? "abc" : "abcd");
}

SCENARIO(hostile_text) {
    say(ODD ? "\"\\\x1b[2J\xff\n1" : "\"\\\x1b[2J\xff\n0");
}

SCENARIO(flag) {
    open("new", O_WRONLY | O_CREAT | (ODD ? O_EXCL : 0), 0600);
}

SCENARIO(unknown_flag) {
    open("new", O_WRONLY | O_CREAT | (ODD ? UNKNOWN_OPEN_FLAG : 0), 0600);
}

SCENARIO(mode) {
    chmod("data", ODD ? 0666 : 0600);
}

SCENARIO(path) {
    mkdir(ODD ? "odd" : "usual", 0700);
}

SCENARIO(string) {
    CHECK(symlink(ODD ? "odd" : "usual", "link") == 0);
}

SCENARIO(offset_low) {
    CHECK(pwrite(open_data(), "x", 1, 0x100000002 + ODD) == 1);
}

SCENARIO(offset_high) {
    CHECK(pwrite(open_data(), "x", 1, ODD ? 0x200000002 : 0x100000002) == 1);
}

SCENARIO(enumeration) {
    lseek(open_data(), 0, ODD ? SEEK_END : SEEK_SET);
}

SCENARIO(call) {
    ODD ? unlink("data") : mkdir("new", 0700);
}

SCENARIO(descriptor) {
    int file = open_data();
    CHECK(write(ODD ? file : STDOUT_FILENO, "x", 1) == 1);
}

SCENARIO(pid) {
    pid_t self = getpid();
    kill(ODD ? 0x7fffffff : self, 0);
}

SCENARIO(iovec) {
    struct iovec parts[] = {{"first ", 6}, {ODD ? "secOnd" : "second", 6}};
    CHECK(writev(STDOUT_FILENO, parts, 2) == 12);
}

SCENARIO(field) {
    struct flock lock = {.l_type = F_WRLCK, .l_start = 1, .l_len = 7 + ODD};
    fcntl(open_data(), F_SETLK, &lock);
}

SCENARIO(element) {
    struct timespec times[2] = {{1, 2}, {3, 4 + ODD}};
    utimensat(AT_FDCWD, "data", times, 0);
}

SCENARIO(null) {
    struct timespec times[2] = {{1, 2}, {3, 4}};
    utimensat(AT_FDCWD, "data", ODD ? NULL : times, 0);
}

SCENARIO(bad_pointer) {
    CHECK(syscall(SYS_write, STDOUT_FILENO, ODD ? (const char *)8 : "text", 4) == 4);
}

SCENARIO(small_buffer) {
    char buffer[8];
    CHECK(read(open_data(), buffer, ODD ? 2 : sizeof buffer) > 0);
}

SCENARIO(protection) {
    mmap(NULL, 4096, PROT_READ | PROT_EXEC | (ODD ? PROT_WRITE : 0), MAP_PRIVATE | MAP_ANONYMOUS,
         -1, 0);
}

SCENARIO(status) {
    _exit(3 + ODD);
}

SCENARIO(crash) {
    if (ODD)
        *(volatile char *)arguments[0] = 0; // there is no argument, so this is null
}

SCENARIO(spin) {
    while (ODD)
        __asm__ volatile("");
}

SCENARIO(history) {
    for (int position = 1; position <= 20; position++)
        lseek(STDIN_FILENO, position, SEEK_SET);
    say(ODD ? "odd" : "usual");
}

// Every build takes these entry points, and they are stopped all the same.
#ifdef __x86_64__
SCENARIO(i386_entry) {
    long result = I386_WRITE;
    __asm__ volatile("int $0x80" : "+a"(result) : "b"(STDOUT_FILENO), "c"("x"), "d"(1) : "memory");
}

SCENARIO(x32_entry) {
    syscall(X32_BIT | SYS_write, STDOUT_FILENO, "x", 1);
}
#endif
