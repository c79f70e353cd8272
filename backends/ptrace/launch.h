// Starts a variant under ptrace and its seccomp filter.
#ifndef ISOCALL_LAUNCH_H
#define ISOCALL_LAUNCH_H

#include "task.h"

// Leaves the task stopped before its first instruction, traced by the calling thread.
// Exits with a message if that fails.
void launch(struct iso_task *task);

#endif
