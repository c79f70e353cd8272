// Scenarios that differ between variants, that the monitor limits, or that a test takes part in.
#include <sys/mman.h>

#include "tree.h"

static void await_input(void) {
    say("ready\n");
    CHECK(read(STDIN_FILENO, &(char){0}, 1) >= 0);
}

// Three more processes, of which one has left the session and its parent, and one has threads.
static void grow_tree(void) {
    struct channel grown = channel();
    CHILD(put(grown, 0); spin(NULL));
    CHECK(end_of(CHILD(setsid(); CHILD(put(grown, 0); block(NULL)))) == 0);
    CHILD(start(chatter, NULL); put(grown, 0); block(NULL));
    for (int i = 0; i < 3; i++)
        take(grown);
}

static void *differ(void *unused) {
    if (!strcmp(arguments[1], "write"))
        say(ODD ? "odd\n" : "one\n");
    else if (ODD && !strcmp(arguments[1], "crash"))
        crash();
    else if (ODD)
        syscall(SYS_exit, 0);
    say("survived\n");
    return block(unused);
}

// Where, and how.
SCENARIO(diverge) {
    grow_tree();
    await_input();
    if (!strcmp(arguments[0], "child"))
        CHILD(differ(NULL));
    else if (!strcmp(arguments[0], "thread"))
        start(differ, NULL);
    else
        differ(NULL);
    block(NULL);
}

// The leader is past an asynchronous call long before the odd variant makes another one.
static void *differ_late(void *passed) {
    if (ODD)
        for (volatile int i = 0; i < 100000000; i++)
            continue;
    CHECK(lseek(STDIN_FILENO, ODD, SEEK_SET) == -1);
    *(volatile int *)passed = 1;
    return block(NULL);
}

SCENARIO(overtake) {
    int *passed = mmap(NULL, 4096, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    if (!strcmp(arguments[0], "child"))
        CHILD(differ_late(passed));
    else
        start(differ_late, passed);
    while (!ODD && !*(volatile int *)passed)
        continue;
    CHECK(mkdir("made", 0700) == 0);
}

SCENARIO(create) {
    CHECK(open(arguments[ODD], O_WRONLY | O_CREAT | O_EXCL, 0600) >= 0);
}

SCENARIO(execute) {
    execv(arguments[0], arguments);
    say(strerror(errno));
}

static void *execute_self(void *unused) {
    CHECK_FAILS(execl("/proc/self/exe", "self", NULL), ENOSYS);
    return unused;
}

SCENARIO(execute_in_a_thread) {
    join(start(execute_self, NULL));
}

SCENARIO(map_writable) {
    write_file("data", "text", 0600);
    int file = open("data", O_RDWR);
    CHECK_FAILS(mmap(NULL, 4, PROT_READ | PROT_WRITE, MAP_SHARED, file, 0), ENODEV);
}

SCENARIO(map_writable_later) {
    CHECK_FAILS(mmap(NULL, 4, PROT_READ, MAP_SHARED, memfd_create("data", 0), 0), ENODEV);
}

SCENARIO(map_forbidden) {
    write_file("data", "text", 0600);
    int file = open("data", O_RDONLY);
    CHECK(fchmod(file, 0) == 0 && (getuid() != 0 || setuid(65534) == 0));
    CHECK_FAILS(mmap(NULL, 4, PROT_READ, MAP_PRIVATE, file, 0), EACCES);
}

SCENARIO(kill_own_group) {
    CHECK_FAILS(kill(0, SIGKILL), EPERM);
    CHECK_FAILS(kill(-getpgrp(), SIGSTOP), EPERM);
}

static void outlive_and_fork(pid_t first) {
    while (kill(first, 0) == 0)
        nap(1);
    CHECK(setpgid(0, 0) == 0);
    CHECK(end_of(CHILD(block(NULL))) == SIGKILL); // by killed_at_birth.c
    say("killed\n");
}

SCENARIO(daemon_with_a_child) {
    pid_t first = getpid();
    CHILD(outlive_and_fork(first));
}

SCENARIO(many_children) {
    for (int i = 0; i < 100; i++)
        CHECK(end_of(CHILD()) == 0);
    await_input();
}

static void *say_id(void *unused) {
    char line[32];
    snprintf(line, sizeof line, "%ld\n", syscall(SYS_gettid));
    say(line);
    return unused;
}

SCENARIO(three_writers) {
    say_id(NULL);
    CHECK(end_of(CHILD(say_id(NULL); join(start(say_id, NULL)))) == 0);
}

static void report(int number, siginfo_t *info, void *context) {
    (void)context;
    char line[32];
    snprintf(line, sizeof line, "%d from %d\n", number, info->si_pid);
    say(line);
}

// Says which signals it gets, and echoes its input, perhaps as a daemon.
SCENARIO(listen) {
    const int numbers[] = {SIGHUP, SIGINT, SIGTERM, SIGUSR1, SIGWINCH};
    for (size_t i = 0; i < sizeof numbers / sizeof *numbers; i++)
        handle(numbers[i], report, SA_RESTART);
    pid_t first = getpid(), monitor = getppid();
    if (arguments[0])
        CHECK(daemon(1, 1) == 0);
    // musl forks twice, and the process in between would take a signal too.
    while (arguments[0] && (kill(first, 0) == 0 || getppid() != monitor))
        nap(1);
    say("ready\n");
    char line[64] = "";
    while (read(STDIN_FILENO, memset(line, 0, sizeof line), sizeof line - 1) > 0)
        say(line);
}
