// What an exec means, in terms that hold for every variant.
#ifndef ISOCALL_EXEC_PLAN_H
#define ISOCALL_EXEC_PLAN_H

#include <limits.h>
#include <stddef.h>

enum {
    SCRIPT_LINE = 256, // the kernel reads no more of a script; see execve(2)
    MAX_SCRIPTS = 4,
};

enum exec_source {
    EXEC_FROM_ROOT,    // `path` in each variant's root
    EXEC_FROM_MACHINE, // the one file at `path`
    EXEC_FIRST,        // the program that each variant began as
    EXEC_CURRENT,      // the one that the process runs now
};

struct exec_plan {
    enum exec_source source;
    char path[PATH_MAX];
    // For a script: the strings that take the place of its first argument.
    size_t word_count, words_size;
    char words[PATH_MAX + ((MAX_SCRIPTS + 1) * SCRIPT_LINE)];
};

#endif
