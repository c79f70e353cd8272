// What the scenarios about processes, signals and threads share.
#ifndef TREE_H
#define TREE_H

#include <fcntl.h>
#include <pthread.h>
#include <signal.h>
#include <stdint.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <time.h>

#include "../../programs/scenario.h"

// Runs the statements in a new process, which then exits with 0, and yields its pid.
#define CHILD(...)                                                                                 \
    ({                                                                                             \
        pid_t child_ = fork();                                                                     \
        CHECK(child_ >= 0);                                                                        \
        if (child_ == 0) {                                                                         \
            __VA_ARGS__;                                                                           \
            _exit(0);                                                                              \
        }                                                                                          \
        child_;                                                                                    \
    })

#define EXITED(code) ((code) << 8) // as a wait status; that of a fatal signal is its number

static inline int end_of(pid_t child) {
    int status = 0;
    CHECK(waitpid(child, &status, 0) == child);
    return status & ~0x80; // whether it dumped core is up to the machine
}

// Has the monitor compare a value, which it otherwise would not see.
static inline void agree(int64_t value) {
    int sink = open("/dev/null", O_WRONLY);
    CHECK(write(sink, &value, sizeof value) == sizeof value && close(sink) == 0);
}

struct channel {
    int out, in;
};

static inline struct channel channel(void) {
    int ends[2];
    CHECK(pipe(ends) == 0);
    return (struct channel){ends[0], ends[1]};
}

static inline void put(struct channel to, int value) {
    CHECK(write(to.in, &value, sizeof value) == sizeof value);
}

static inline int take(struct channel from) {
    int value = 0;
    CHECK(read(from.out, &value, sizeof value) == sizeof value);
    return value;
}

static inline void nap(long ms) {
    struct timespec left = {ms / 1000, ms % 1000 * 1000000};
    while (nanosleep(&left, &left) != 0)
        continue;
}

static inline void handle(int number, void (*handler)(int, siginfo_t *, void *), int flags) {
    struct sigaction action = {.sa_sigaction = handler, .sa_flags = SA_SIGINFO | flags};
    CHECK(sigaction(number, &action, NULL) == 0);
}

static inline sigset_t mask(int how, int number) {
    sigset_t set;
    sigemptyset(&set);
    sigaddset(&set, number);
    CHECK(pthread_sigmask(how, &set, NULL) == 0);
    return set;
}

static inline void await_signal(void) {
    sigset_t none;
    sigemptyset(&none);
    CHECK_FAILS(sigsuspend(&none), EINTR);
}

static inline pthread_t start(void *(*run)(void *), void *argument) {
    pthread_t thread;
    CHECK(pthread_create(&thread, NULL, run, argument) == 0);
    return thread;
}

static inline void *join(pthread_t thread) {
    void *result = NULL;
    CHECK(pthread_join(thread, &result) == 0);
    return result;
}

// Three ways for a thread or a process to be busy until it is ended.
static inline void *block(void *unused) {
    for ((void)unused;;)
        pause();
    return NULL;
}

static inline void *spin(void *unused) {
    for ((void)unused;;)
        __asm__ volatile("");
    return NULL;
}

static inline void *chatter(void *unused) {
    for ((void)unused;;)
        agree(getppid());
    return NULL;
}

static inline void crash(void) {
    static int *volatile nowhere;
    *nowhere = 1;
}

static inline void write_file(const char *path, const char *text, mode_t mode) {
    int file = open(path, O_WRONLY | O_CREAT | O_TRUNC, mode);
    CHECK(write(file, text, strlen(text)) == (ssize_t)strlen(text) && close(file) == 0);
}

#endif
