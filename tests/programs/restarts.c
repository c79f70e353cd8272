// Each attempt does what the next byte of its standard input says.
#include <fcntl.h>
#include <signal.h>
#include <sys/file.h>
#include <sys/syscall.h>
#include <time.h>

#include "scenario.h"

static void diverge(void) {
    say(ODD ? "odd\n" : "one\n");
}

static void diverge_on_signal(int number) {
    (void)number;
    diverge();
}

SCENARIO(obey) {
    char order = 0;
    CHECK(read(STDIN_FILENO, &order, 1) == 1);
    if (order == 'x')
        _exit(120);
    if (order == 'k')
        raise(SIGKILL);
    if (order == 'h')
        nanosleep(&(struct timespec){2, 0}, NULL);
    if (order == 'r')
        syscall(1000);
    if (order == 's') {
        signal(SIGTERM, diverge_on_signal);
        say("ready\n");
        for (;;)
            pause();
    }
    if (order != '.')
        diverge();
}

// What it has inherited. It then changes all of that.
SCENARIO(inherit) {
    char line[64];
    sigset_t all, mask;
    sigfillset(&all);
    CHECK(sigprocmask(SIG_SETMASK, &all, &mask) == 0);
    int file = atoi(arguments[0]), open_count = 0;
    for (int i = 0; i < 64; i++)
        open_count += fcntl(i, F_GETFD) >= 0;
    int size = snprintf(line, sizeof line, "%d %d %d %d %d\n", sigismember(&mask, SIGUSR1),
                        sigismember(&mask, SIGTERM), signal(SIGCHLD, SIG_DFL) == SIG_IGN,
                        signal(SIGPIPE, SIG_IGN) == SIG_IGN, open_count);
    CHECK(write(file, line, (size_t)size) == size && close(file) == 0);
    scenario_obey();
}

// Only if no process of an earlier attempt is left does this one get the lock.
SCENARIO(breed) {
    CHECK(flock(open("lock", O_RDWR | O_CREAT, 0600), LOCK_EX | LOCK_NB) == 0);
    char order = 0;
    CHECK(read(STDIN_FILENO, &order, 1) == 1);
    if (order == '.')
        return;
    if (fork() == 0) {
        setsid();
        for (int i = 0; i < 20 && fork() != 0; i++)
            continue;
        sleep(100);
        _exit(0);
    }
    nanosleep(&(struct timespec){0, 5000000}, NULL);
    diverge();
}
