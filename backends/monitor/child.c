#include "child.h"

#include <signal.h>
#include <stdlib.h>
#include <sys/resource.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "messages.h"

const char **child_command(const struct lineup *lineup, unsigned index) {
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

bool child_prepare(const struct lineup *lineup, unsigned index) {
    if (index != ISO_LEADER && !isolate())
        return false;
    inherit_signals(lineup->signals);
    return true;
}
