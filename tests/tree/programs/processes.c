// Creating processes, waiting for them, and their groups. Each scenario also holds natively.
#include <grp.h>
#include <poll.h>
#include <sched.h>
#include <sys/prctl.h>
#include <sys/resource.h>

#include "tree.h"

static char stack[1 << 16] __attribute__((aligned(16)));

SCENARIO(everyone_sees_the_same_pids) {
    struct channel pids = channel();
    pid_t parent = getpid();
    pid_t child = CHILD(CHECK(getppid() == parent && syscall(SYS_gettid) == getpid());
                        put(pids, getpid()); _exit(7));
    agree(child);
    CHECK(take(pids) == child && end_of(child) == EXITED(7));
}

SCENARIO(fork_syscall) {
#ifdef SYS_fork
    pid_t child = (pid_t)syscall(SYS_fork);
#else
    pid_t child = (pid_t)syscall(SYS_clone, SIGCHLD, 0, 0, 0, 0);
#endif
    if (child == 0)
        _exit(3);
    CHECK(end_of(child) == EXITED(3));
}

SCENARIO(vfork_shares_memory) {
    static volatile pid_t seen;
    pid_t child = vfork();
    if (child == 0) {
        seen = getpid();
        _exit(4);
    }
    CHECK(seen == child && end_of(child) == EXITED(4));
}

SCENARIO(vfork_child_is_killed) {
    pid_t child = vfork();
    if (child == 0)
        kill(getpid(), SIGKILL);
    CHECK(end_of(child) == SIGKILL);
}

static int check_own_id(void *id) {
    return *(pid_t *)id == syscall(SYS_getpid) ? 5 : 1;
}

SCENARIO(clone_stores_ids) {
    pid_t in_parent = 0, in_child = 0;
    int flags = CLONE_PARENT_SETTID | CLONE_CHILD_SETTID | SIGCHLD;
    pid_t child =
        clone(check_own_id, stack + sizeof stack, flags, &in_child, &in_parent, NULL, &in_child);
    CHECK(in_parent == child && end_of(child) == EXITED(5));
}

SCENARIO(clone3_and_a_pidfd) {
    uint64_t request[8] = {[4] = SIGCHLD};
    pid_t child = (pid_t)syscall(SYS_clone3, request, sizeof request);
    if (child == 0)
        block(NULL);
    int pidfd = (int)syscall(SYS_pidfd_open, child, 0);
    siginfo_t end;
    CHECK(syscall(SYS_pidfd_send_signal, pidfd, SIGTERM, NULL, 0) == 0);
    CHECK(poll(&(struct pollfd){pidfd, POLLIN, 0}, 1, -1) == 1);
    CHECK(waitid(P_PIDFD, (id_t)pidfd, &end, WEXITED) == 0);
    CHECK(end.si_pid == child && end.si_code == CLD_KILLED && end.si_status == SIGTERM);
}

static void descend(int depth) {
    if (depth > 0)
        CHECK(end_of(CHILD(descend(depth - 1))) == 0);
}

SCENARIO(deep_and_wide) {
    descend(10);
    for (int i = 0; i < 30; i++)
        CHILD(_exit(i));
    int sum = 0;
    for (int status = 0; wait(&status) > 0; sum += WEXITSTATUS(status))
        agree(status);
    CHECK(errno == ECHILD && sum == 29 * 30 / 2);
}

SCENARIO(waiting_without_hanging) {
    struct channel go = channel();
    pid_t child = CHILD(_exit(take(go)));
    siginfo_t end = {0};
    CHECK(waitpid(child, NULL, WNOHANG) == 0);
    CHECK(waitid(P_ALL, 0, &end, WEXITED | WNOHANG) == 0 && end.si_pid == 0);
    put(go, 9);
    CHECK(waitid(P_PID, (id_t)child, &end, WEXITED | WNOWAIT) == 0);
    CHECK(end.si_pid == child && end.si_status == 9 && end.si_uid == getuid());
    struct rusage usage;
    CHECK(wait4(-1, NULL, WNOHANG, &usage) == child);
    agree(usage.ru_minflt);
}

SCENARIO(stops_and_continues) {
    struct channel go = channel();
    pid_t child = CHILD(raise(SIGSTOP); _exit(take(go)));
    int status = 0;
    siginfo_t change;
    CHECK(waitpid(child, &status, WUNTRACED) == child && WSTOPSIG(status) == SIGSTOP);
    CHECK(kill(child, SIGCONT) == 0);
    CHECK(waitpid(child, &status, WCONTINUED) == child && WIFCONTINUED(status));
    CHECK(kill(child, SIGSTOP) == 0);
    CHECK(waitid(P_PID, (id_t)child, &change, WSTOPPED) == 0 && change.si_code == CLD_STOPPED);
    CHECK(kill(child, SIGCONT) == 0);
    put(go, 2);
    CHECK(end_of(child) == EXITED(2));
}

SCENARIO(ending_children_wherever_they_are) {
    void *(*const ways[])(void *) = {block, spin, chatter};
    for (int i = 0; i < 12; i++) {
        int number = i % 2 ? SIGKILL : SIGTERM;
        pid_t child = CHILD(ways[i % 3](NULL));
        if (i >= 6)
            nap(5);
        CHECK(kill(child, number) == 0 && end_of(child) == number);
    }
}

SCENARIO(killing_a_stopped_child) {
    pid_t child = CHILD(chatter(NULL));
    CHECK(kill(child, SIGSTOP) == 0 && waitpid(child, NULL, WUNTRACED) == child);
    CHECK(kill(child, SIGKILL) == 0 && end_of(child) == SIGKILL);
}

SCENARIO(killing_a_group_that_forks) {
    for (int i = 0; i < 6; i++) {
        struct channel ready = channel();
        pid_t child = CHILD(setpgid(0, 0); put(ready, 0); for (;;) descend(2));
        take(ready);
        nap(i);
        CHECK(kill(-child, SIGKILL) == 0 && end_of(child) == SIGKILL);
    }
}

SCENARIO(a_child_crashes) {
    CHECK(end_of(CHILD(crash())) == SIGSEGV);
    CHECK(end_of(CHILD(abort())) == SIGABRT);
}

SCENARIO(ignored_children_vanish) {
    signal(SIGCHLD, SIG_IGN);
    for (int i = 0; i < 5; i++)
        CHILD();
    CHECK_FAILS(wait(NULL), ECHILD);
}

SCENARIO(groups_and_sessions) {
    pid_t first = CHILD(block(NULL)), second = CHILD(block(NULL));
    CHECK(setpgid(first, 0) == 0 && setpgid(second, first) == 0 && getpgid(second) == first);
    CHECK(kill(-first, SIGTERM) == 0);
    CHECK(waitpid(-first, NULL, 0) > 0 && waitpid(-first, NULL, 0) > 0);
    CHECK_FAILS(kill(-first, 0), ESRCH);
    CHECK(end_of(CHILD(CHECK(setsid() == getpid() && getsid(0) == getpid());
                       CHECK(getpgrp() == getpid()); kill(0, SIGKILL))) == SIGKILL);
}

// The first process ends before the daemon does.
SCENARIO(daemonising) {
    struct channel parent = channel();
    CHECK(daemon(1, 1) == 0);
    if (fork() != 0)
        _exit(0);
    close(parent.in);
    CHECK(read(parent.out, &(char){0}, 1) == 0 && getsid(0) != getpid());
}

SCENARIO(adopting_orphans) {
    CHECK(prctl(PR_SET_CHILD_SUBREAPER, 1L) == 0);
    struct channel pids = channel();
    CHECK(end_of(CHILD(put(pids, CHILD(block(NULL))))) == 0);
    pid_t orphan = take(pids);
    CHECK(kill(orphan, SIGTERM) == 0 && end_of(orphan) == SIGTERM);
}

static void outlive_parent(struct channel ready, int number) {
    CHECK(prctl(PR_SET_PDEATHSIG, (long)number) == 0);
    put(ready, getpid());
    block(NULL);
}

SCENARIO(dying_with_the_parent) {
    CHECK(prctl(PR_SET_CHILD_SUBREAPER, 1L) == 0);
    struct channel ready = channel(), pids = channel();
    for (int i = 0; i < 2; i++) {
        int number = i ? SIGKILL : SIGTERM;
        CHECK(end_of(CHILD(CHILD(outlive_parent(ready, number)); put(pids, take(ready)))) == 0);
        CHECK(end_of(take(pids)) == number);
    }
}

// An ordinary user can only set the ids that it has.
SCENARIO(dropping_privileges) {
    id_t user = getuid() ? getuid() : 65534, group = getuid() ? getgid() : 65534;
    CHECK(getuid() != 0 || setgroups(0, NULL) == 0);
    CHECK(setgid(group) == 0 && setuid(user) == 0);
    CHECK_FAILS(setuid(0), EPERM);
    pid_t child = CHILD(CHECK(geteuid() == user); raise(SIGUSR1));
    CHECK(end_of(child) == SIGUSR1);
}
