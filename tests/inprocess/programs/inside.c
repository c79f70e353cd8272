// What the agent must get right by itself, and where it meets the outside monitor.
#include <fcntl.h>
#include <pthread.h>
#include <signal.h>
#include <stdint.h>
#include <sys/epoll.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <sys/time.h>
#include <sys/wait.h>
#include <time.h>

#include "../../programs/scenario.h"

enum {
    SLOTS = 64,
};

static int ends[2];

static void pass_a_byte(int from, int to) {
    char byte = 0;
    CHECK(write(to, "x", 1) == 1 && read(from, &byte, 1) == 1 && byte == 'x');
}

static void *echo(void *unused) {
    struct epoll_event event = {EPOLLIN, {.ptr = &event}}, found;
    int epoll = epoll_create1(0);
    CHECK(epoll_ctl(epoll, EPOLL_CTL_ADD, STDIN_FILENO, &event) == 0);
    for (char line[64];;) {
        CHECK(epoll_wait(epoll, &found, 1, -1) == 1 && found.data.ptr == &event);
        CHECK(clock_gettime(CLOCK_MONOTONIC, &(struct timespec){0}) == 0);
        ssize_t size = read(STDIN_FILENO, line, sizeof line);
        if (size <= 0)
            return unused;
        CHECK(write(STDOUT_FILENO, line, (size_t)size) == size);
    }
}

SCENARIO(echo) {
    echo(NULL);
}

// Each has a call site of its own before and after the first thread.
SCENARIO(echo_in_a_childs_thread) {
    pthread_t thread;
    CHECK(pipe(ends) == 0);
    pass_a_byte(ends[0], ends[1]);
    if (fork() == 0)
        _exit(pthread_create(&thread, NULL, echo, NULL) || pthread_join(thread, NULL));
    int status = 1;
    CHECK(wait(&status) > 0 && status == 0);
}

SCENARIO(counting) {
    CHECK(pipe(ends) == 0);
    for (int i = 0; i < 1000; i++)
        pass_a_byte(ends[0], ends[1]);
}

SCENARIO(no_cycle_counter) {
    CHECK(pipe(ends) == 0 && prctl(PR_SET_TSC, PR_TSC_SIGSEGV, 0, 0, 0) == 0);
    for (int i = 0; i < 100; i++)
        pass_a_byte(ends[0], ends[1]);
}

// Only the first half of the buffer can be read, and the variants may differ in its last byte.
SCENARIO(half_a_buffer) {
    size_t size = (size_t)atoi(arguments[0]), page = (size_t)getpagesize();
    char *pages = mmap(NULL, 2 * page, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    CHECK(pipe(ends) == 0 && mprotect(pages + page, page, PROT_NONE) == 0);
    pages[page - 1] = ODD;
    CHECK(write(ends[1], pages + page - (size / 2), size) < (ssize_t)size);
}

// Several times a ring, in each direction.
SCENARIO(large_buffers) {
    static unsigned char written[(3 << 20) + 1], back[sizeof written];
    for (size_t i = 0; i < sizeof written; i++)
        written[i] = (unsigned char)(i % 251);
    int file = open("large", O_RDWR | O_CREAT, 0600);
    CHECK(write(file, written, sizeof written) == sizeof written);
    CHECK(pread(file, back, sizeof back, 0) == sizeof back && !memcmp(written, back, sizeof back));
}

static volatile sig_atomic_t ticks;

static void tick(int number) {
    int error = errno;
    ticks += number == SIGALRM && clock_gettime(CLOCK_MONOTONIC, &(struct timespec){0}) == 0;
    errno = error;
}

// The signals come before, in and after calls. Each is counted between the same two in all
// variants.
SCENARIO(a_storm_of_signals) {
    struct itimerval often = {{0, 2000}, {0, 2000}}, old;
    CHECK(pipe(ends) == 0 &&
          sigaction(SIGALRM, &(struct sigaction){.sa_handler = tick}, NULL) == 0);
    CHECK(setitimer(ITIMER_REAL, &often, &old) == 0);
    for (int sent = 0, received = -1; sent < 300;) {
        sent = ticks;
        CHECK(write(ends[1], &sent, sizeof sent) == sizeof sent);
        CHECK(read(ends[0], &received, sizeof received) == sizeof received && received == sent);
        if (sent % 16 == 15)
            CHECK_FAILS(read(ends[0], &received, 1), EINTR);
    }
    CHECK(setitimer(ITIMER_REAL, &(struct itimerval){0}, &old) == 0);
}

static void *answer(void *socket) {
    char byte = 0;
    CHECK(read((int)(intptr_t)socket, &byte, 1) == 1 &&
          write((int)(intptr_t)socket, &byte, 1) == 1);
    return NULL;
}

SCENARIO(more_threads_than_slots) {
    pthread_t threads[SLOTS + 4];
    int pairs[SLOTS + 4][2];
    for (int round = 0; round < 2; round++) {
        for (int i = 0; i < SLOTS + 4; i++) {
            CHECK(socketpair(AF_UNIX, SOCK_STREAM, 0, pairs[i]) == 0);
            CHECK(pthread_create(&threads[i], NULL, answer, (void *)(intptr_t)pairs[i][1]) == 0);
        }
        for (int i = 0; i < SLOTS + 4; i++) {
            pass_a_byte(pairs[i][0], pairs[i][0]);
            CHECK(pthread_join(threads[i], NULL) == 0);
        }
    }
}

// The leader has no descriptor left for its agent to come by.
SCENARIO(no_room_for_the_agent) {
    CHECK(pipe(ends) == 0 && setrlimit(RLIMIT_NOFILE, &(struct rlimit){16, 16}) == 0);
    while (dup(ends[0]) >= 0)
        continue;
    pass_a_byte(ends[0], ends[1]);
}

SCENARIO(registers) {
    static const long long pattern[2] = {0x0123456789abcdef, 0x7edcba9876543210};
    for (int i = 0; i < 3; i++) { // the first call finds the site unpatched
        long long vector[2] = {0};
        long result, fd = STDOUT_FILENO, count = 0;
        const void *buffer = pattern;
        char has_carry = 0;
        __asm__ volatile("movups %[pattern], %%xmm0; stc;"
#ifdef __x86_64__
                         "mov %[number], %%eax; syscall;"
#else
                         "mov %[number], %%eax; int $0x80;"
#endif
                         "setc %[carry]; movups %%xmm0, %[vector]"
                         : "=&a"(result),
                           "+d"(count), [carry] "=m"(has_carry), [vector] "=m"(vector),
#ifdef __x86_64__
                           "+D"(fd), "+S"(buffer)
                         : [number] "i"(SYS_write), [pattern] "m"(pattern)
                         : "rcx", "r11", "xmm0");
#else
                           "+b"(fd), "+c"(buffer)
                         : [number] "i"(SYS_write), [pattern] "m"(pattern));
#endif
        CHECK(result == 0 && fd == STDOUT_FILENO && buffer == pattern && count == 0);
        CHECK(has_carry && !memcmp(vector, pattern, sizeof vector));
    }
}

// The rest diverge.

static void *read_oddly(void *unused) {
    if (ODD)
        for (volatile long i = 0; i < 100000000; i++)
            continue; // so that the leader's other thread is far ahead
    (void)!pread(ends[0], &(char){0}, 1, ODD);
    return unused;
}

// An unchecked read in one thread holds back a lock-step call in another, inside or outside.
SCENARIO(overtaking) {
    pthread_t thread;
    CHECK(pipe(ends) == 0);
    pass_a_byte(ends[0], ends[1]);
    pid_t child = strcmp(arguments[0], "child") ? -1 : fork();
    if (child == 0)
        _exit(read_oddly(NULL) != NULL);
    CHECK(child > 0 || pthread_create(&thread, NULL, read_oddly, NULL) == 0);
    usleep(50000);
    if (!strcmp(arguments[1], "inside"))
        say("leak\n");
    mkdir("leak", 0700);
}

SCENARIO(history) {
    CHECK(pipe(ends) == 0);
    pass_a_byte(ends[0], ends[1]);
    close(ends[0]);
    CHECK(write(ends[1], "", 0) == 0);
    if (!strcmp(arguments[0], "inside"))
        say(ODD ? "odd\n" : "one\n");
    mkdir(ODD ? "odd" : "one", 0700);
}

SCENARIO(one_call_more) {
    CHECK(pipe(ends) == 0);
    pass_a_byte(ends[0], ends[1]);
    if (ODD)
        clock_gettime(CLOCK_MONOTONIC, &(struct timespec){0});
    if (!strcmp(arguments[0], "crash"))
        __builtin_trap();
    mkdir("leak", 0700);
}
