// A test program is a set of scenarios, and its first argument names the one to run.
//
// A build with -DODD=1 is the variant that differs.
#ifndef SCENARIO_H
#define SCENARIO_H

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#ifndef ODD
#define ODD 0
#endif

static struct scenario {
    const char *name;
    void (*run)(void);
    struct scenario *next;
} *scenarios;

static char **arguments; // those after the scenario's name

#define SCENARIO(name)                                                                             \
    static void scenario_##name(void);                                                             \
    __attribute__((constructor)) static void register_##name(void) {                               \
        static struct scenario entry = {#name, scenario_##name, NULL};                             \
        entry.next = scenarios;                                                                    \
        scenarios = &entry;                                                                        \
    }                                                                                              \
    static void scenario_##name(void)

#define CHECK(condition)         check(condition, #condition, __LINE__)
#define CHECK_FAILS(call, error) check((long)(call) == -1 && errno == (error), #call, __LINE__)

static inline void check(int holds, const char *text, int line) {
    if (holds)
        return;
    fprintf(stderr, "line %d: %s (errno %d)\n", line, text, errno);
    _exit(1);
}

static inline void say(const char *text) {
    CHECK(write(STDOUT_FILENO, text, strlen(text)) == (ssize_t)strlen(text));
}

int main(int count, char **words) {
    CHECK(count >= 2);
    arguments = words + 2;
    const struct scenario *scenario = scenarios;
    while (scenario && strcmp(scenario->name, words[1]) != 0)
        scenario = scenario->next;
    CHECK(scenario != NULL);
    scenario->run();
    say("done\n");
    return 0;
}

#endif
