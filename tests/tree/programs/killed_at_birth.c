// A library for the monitor, which stages a race: a child is killed after the monitor has heard of
// it from its parent, and before its own first stop.
#include <signal.h>
#include <stdbool.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>

// In the leader's session, a child of one that has made a group of its own.
static bool is_doomed(pid_t pid) {
    return getsid(pid) == getsid(0) && getpgid(pid) != getpgrp() && getpgid(pid) != pid;
}

pid_t waitpid(pid_t wanted, int *status, int flags) {
    pid_t pid;
    do
        pid = (pid_t)syscall(SYS_wait4, wanted, status, flags, NULL);
    while (pid > 0 && status && WIFSTOPPED(*status) && is_doomed(pid));
    return pid;
}

// The monitor asks this about a child that it has had no stop from.
int waitid(idtype_t type, id_t id, siginfo_t *info, int flags) {
    if (type == P_PID && is_doomed((pid_t)id))
        kill((pid_t)id, SIGKILL);
    return (int)syscall(SYS_waitid, type, id, info, flags, NULL);
}
