// What /proc says about a thread.
#ifndef ISOCALL_PROC_H
#define ISOCALL_PROC_H

#include <stdbool.h>
#include <stdint.h>
#include <sys/types.h>

struct proc_path {
    char text[64];
};

struct proc_status { // all zero for a thread that is gone
    pid_t parent;
    bool is_runnable;
    // Signals, a bit for each. Unlike PTRACE_GETSIGMASK, this sees the mask of a call such as
    // ppoll.
    uint64_t blocked, ignored, caught, pending, pending_for_process;
};

struct proc_path proc_file(pid_t pid, const char *name);
struct proc_path proc_descriptor(pid_t pid, int descriptor);
struct proc_status proc_status(pid_t pid);
// The process that a descriptor refers to, or 0 if it is no pidfd.
pid_t proc_pidfd_target(pid_t pid, int descriptor);
uint64_t proc_position(pid_t pid, int descriptor);

#endif
