// What an exec means. The leader plans it in terms that hold for every variant (exec_plan.c), and
// each variant then finds its own build of that (exec_build.c).
#ifndef ISOCALL_EXEC_PLAN_H
#define ISOCALL_EXEC_PLAN_H

#include "lineup.h"

enum {
    SCRIPT_LINE = 256, // the kernel reads no more of a script; see execve(2)
    MAX_SCRIPTS = 5,   // one, and the four levels of interpreters that may be scripts too
    // LOADER --argv0 NAME PROGRAM, and for each script its interpreter and an argument.
    MAX_EXEC_WORDS = 4 + (2 * MAX_SCRIPTS) + 1,
};

enum exec_source {
    EXEC_FROM_ROOT,    // `path` in each variant's root
    EXEC_FROM_MACHINE, // the one file at `path`
    EXEC_FIRST,        // the program that each variant began as
    EXEC_CURRENT,      // the one that the process runs now
};

struct exec_plan { // as it travels, up to the end of its last word
    uint8_t source, word_count;
    char path[PATH_MAX];
    // For a script: the strings that take the place of its first argument.
    char words[PATH_MAX + ((MAX_SCRIPTS + 2) * SCRIPT_LINE)];
};

struct exec_site { // the thread that makes the call
    const struct lineup *lineup;
    unsigned variant;
    pid_t pid;
    const char *current; // its process's program, without the loader
};

struct exec_build {
    struct exec_plan plan;
    char program[PATH_MAX], loader[PATH_MAX]; // the second is empty if the kernel finds it
};

// These return 0, or an errno.
int exec_make_plan(const struct exec_site *site, const struct iso_exec *request,
                   struct iso_plan *plan);
int exec_find_build(const struct exec_site *site, const struct iso_exec *request,
                    struct iso_plan plan, struct exec_build *build);
// The words that take the place of the first argument, for which NULL stands. Returns how many.
size_t exec_first_words(const struct exec_build *build, const char *words[MAX_EXEC_WORDS]);

#endif
