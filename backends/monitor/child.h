// The first process of a variant, between its fork and its exec.
#ifndef ISOCALL_CHILD_H
#define ISOCALL_CHILD_H

#include <linux/filter.h>

#include "lineup.h"

struct child {
    const struct lineup *lineup;
    unsigned variant;
    pid_t monitor;
    const char **words;            // the file to execute, then the arguments
    struct child_failure *failure; // shared with the monitor
};

// In the monitor. These exit with a message on failure.
struct child child_plan(const struct lineup *lineup, unsigned variant);
pid_t child_fork(void);
// It has ended before its exec was done.
_Noreturn void child_explain_failure(const struct child *child);
void child_free(const struct child *child);

// In the child. On failure it exits, and leaves the reason for the monitor.
// `step` completes "cannot ...".
void child_require(const struct child *child, bool is_done, const char *step);
void child_tie_to_monitor(const struct child *child);
// Gives it the program's signals, and cuts a follower off from all else.
void child_prepare(const struct child *child);
void child_install_filter(const struct child *child, const struct sock_fprog *filter);
_Noreturn void child_execute(const struct child *child);

#endif
