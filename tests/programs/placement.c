// Calls that come so often that the monitor gathers the variants on one core.
#include <fcntl.h>
#include <sched.h>
#include <sys/syscall.h>
#include <sys/wait.h>

#include "scenario.h"

static void be_busy(void) {
    for (int i = 0; i < 500; i++)
        CHECK(getcwd((char[4096]){0}, 4096) != NULL);
}

static void show_affinity(void) {
    cpu_set_t cores;
    CHECK(sched_getaffinity(0, sizeof cores, &cores) == 0);
    dprintf(STDOUT_FILENO, "%d %ld\n", CPU_COUNT(&cores), syscall(SYS_sched_getscheduler, 0));
}

SCENARIO(asking) {
    be_busy();
    show_affinity();
}

SCENARIO(inheriting) {
    be_busy();
    if (fork() == 0) {
        show_affinity();
        _exit(0);
    }
    CHECK(wait(NULL) > 0);
}

SCENARIO(choosing) {
    cpu_set_t one;
    be_busy();
    CPU_ZERO(&one);
    int core = atoi(arguments[0]);
    CPU_SET(core, &one);
    CHECK(sched_setaffinity(0, sizeof one, &one) == 0);
    be_busy();
    CHECK(sched_getaffinity(0, sizeof one, &one) == 0);
    CHECK(CPU_COUNT(&one) == 1 && CPU_ISSET(core, &one));
}

SCENARIO(reading_proc) {
    char status[8192] = "";
    int file = open("/proc/self/status", O_RDONLY);
    be_busy();
    CHECK(read(file, status, sizeof status - 1) > 0);
    char *line = strstr(status, "Cpus_allowed_list:");
    CHECK(line != NULL);
    dprintf(STDOUT_FILENO, "%.*s\n", (int)strcspn(line, "\n"), line);
}

// Until its input ends.
SCENARIO(busy_then_computing) {
    CHECK(fcntl(STDIN_FILENO, F_SETFL, O_NONBLOCK) == 0);
    say("ready\n");
    while (read(STDIN_FILENO, &(char){0}, 1) != 0)
        be_busy();
    say("computing\n");
    for (;;)
        __asm__ volatile("");
}

// Until its input ends.
SCENARIO(computing_between_calls) {
    CHECK(fcntl(STDIN_FILENO, F_SETFL, O_NONBLOCK) == 0);
    say("ready\n");
    while (read(STDIN_FILENO, &(char){0}, 1) != 0)
        for (int i = 0; i < 10 * 1000 * 1000; i++)
            __asm__ volatile("");
    show_affinity();
}
