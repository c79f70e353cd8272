#include "child.h"

#include <errno.h>
#include <linux/seccomp.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "messages.h"

struct child_failure {
    enum exit_status status;
    const char *step;
    int error;
};

static const char **command(const struct lineup *lineup, unsigned index) {
    const struct program *program = &lineup->seats[index].program;
    const char *direct[] = {program->path, lineup->name};
    const char *loaded[] = {program->loader, program->loader, "--argv0", lineup->name,
                            program->path};
    size_t count = 0, used = 0;
    while (lineup->arguments[count])
        count++;
    const char **words = (const char **)calloc(ISO_COUNT(loaded) + count + 1, sizeof *words);
    if (!words)
        fail(EXIT_CANNOT_START, "out of memory");
    for (size_t i = 0; i < (program->loader[0] ? ISO_COUNT(loaded) : ISO_COUNT(direct)); i++)
        words[used++] = (program->loader[0] ? loaded : direct)[i];
    for (size_t i = 0; i < count; i++)
        words[used++] = lineup->arguments[i];
    return words;
}

struct child child_plan(const struct lineup *lineup, unsigned variant) {
    struct child_failure *failure =
        mmap(NULL, sizeof *failure, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    if (failure == MAP_FAILED)
        fail(EXIT_CANNOT_START, "out of memory");
    return (struct child){lineup, variant, getpid(), command(lineup, variant), failure};
}

pid_t child_fork(void) {
    pid_t pid = fork();
    if (pid < 0)
        fail(EXIT_CANNOT_START, "cannot create a process: %s", strerror(errno));
    return pid;
}

void child_explain_failure(const struct child *child) {
    const char *program = child->lineup->seats[child->variant].program.given;
    const struct child_failure *failure = child->failure;
    if (failure->step)
        fail(failure->status, "%s: cannot %s: %s", program, failure->step,
             strerror(failure->error));
    fail(EXIT_CANNOT_EXECUTE, "%s: the kernel could not load it", program);
}

void child_free(const struct child *child) {
    munmap(child->failure, sizeof *child->failure);
    free((void *)child->words);
}

_Noreturn static void give_up(const struct child *child, enum exit_status status,
                              const char *step) {
    *child->failure = (struct child_failure){status, step, errno};
    _exit((int)status);
}

void child_require(const struct child *child, bool is_done, const char *step) {
    if (!is_done)
        give_up(child, EXIT_CANNOT_START, step);
}

void child_tie_to_monitor(const struct child *child) {
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    if (getppid() != child->monitor)
        _exit(EXIT_CANNOT_START);
}

static void inherit_signals(struct inherited_signals signals) {
    sigset_t mask;
    sigemptyset(&mask);
    for (int number = 1; number < NSIG; number++) {
        signal(number, signals.ignored >> (number - 1) & 1 ? SIG_IGN : SIG_DFL);
        if (signals.blocked >> (number - 1) & 1)
            sigaddset(&mask, number);
    }
    sigprocmask(SIG_SETMASK, &mask, NULL);
}

// A follower touches nothing outside itself, not even by dumping core, and no terminal or group
// signals it.
static bool isolate(void) {
    setsid();
    struct rlimit core = {0};
    getrlimit(RLIMIT_CORE, &core);
    core.rlim_cur = 0;
    setrlimit(RLIMIT_CORE, &core);
    return syscall(SYS_close_range, 0, ~0U, 0) == 0;
}

void child_prepare(const struct child *child) {
    child_require(child, child->variant == ISO_LEADER || isolate(),
                  "close a follower's descriptors");
    inherit_signals(child->lineup->signals);
}

void child_install_filter(const struct child *child, const struct sock_fprog *filter) {
    child_require(child,
                  prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0) == 0 &&
                      prctl(PR_SET_SECCOMP, SECCOMP_MODE_FILTER, filter) == 0,
                  "install the seccomp filter");
}

void child_execute(const struct child *child) {
    execve(child->words[0], (char *const *)child->words + 1, child->lineup->environment);
    give_up(child, EXIT_CANNOT_EXECUTE, "execute it");
}
