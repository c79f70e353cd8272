// Starting children and waiting for them. A child ends as soon as the call returns in it.
#include <linux/fcntl.h>
#include <linux/resource.h>
#include <linux/sched.h>
#include <linux/signal.h>
#include <linux/wait.h>

#include "scenario.h"

#define USAGE OUT(struct rusage)

SCENARIO(children) {
    CALL(fork);
    CALL(wait4, -1, OUT(int), 0, USAGE);
    CALL(clone, CLONE_PARENT_SETTID | SIGCHLD, NULL, OUT(int));
    CALL(waitid, P_ALL, 0, OUT(siginfo_t), WEXITED, USAGE);
    CALL(clone3, SIZED_IN(struct clone_args, .flags = CLONE_PIDFD | CLONE_PARENT_SETTID,
                          .pidfd = (uintptr_t)OUT(int), .parent_tid = (uintptr_t)OUT(int)));
    CALL(clone, CLONE_PIDFD | SIGCHLD, NULL, OUT(int));
    CALL_32(waitpid, -1, OUT(int), 0);
}

SCENARIO(no_children) {
    CALL(wait4, -1, OUT(int), 0, USAGE);
    CALL(waitid, P_ALL, 0, OUT(siginfo_t), WEXITED, USAGE);
}

SCENARIO(ended_child) {
    long child = SET_UP(fork);
    if (child == 0)
        return;
    SET_UP(waitid, P_PID, child, NULL, WEXITED | WNOWAIT, NULL);
    CALL(process_mrelease, UNCHECKED(__NR_pidfd_open, child, 0), 0);
}

SCENARIO(no_child_has_changed) {
    int ends[2];
    SET_UP(pipe, ends);
    if (SET_UP(fork) == 0) {
        SET_UP(close, ends[1]);
        SET_UP(read, ends[0], &(char){0}, 1); // until the parent ends
        return;
    }
    CALL(wait4, -1, OUT(int), WNOHANG, USAGE);
    CALL(waitid, P_ALL, 0, OUT(siginfo_t), WEXITED | WNOHANG, USAGE);
}

#define STRINGS(first, second) INS(char *, TEXT(first), TEXT(second), NULL)

SCENARIO(programs) {
    CALL(execve, TEXT("missing"), STRINGS("name", "argument"), STRINGS("A=1", "B=2"));
    CALL(execveat, AT_FDCWD, TEXT("/bin/true"), STRINGS("name", "argument"), STRINGS("A=1", "B=2"),
         AT_EXECVE_CHECK);
}
