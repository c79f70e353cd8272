// Usage: harness POISON [--no-namespaces]
//
// Runs every scenario below the working folder, where it cannot change the machine: without
// privilege, and in new namespaces if the kernel grants them.
#include <err.h>
#include <fcntl.h>
#include <grp.h>
#include <linux/capability.h>
#include <net/if.h>
#include <sched.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/ioctl.h>
#include <sys/mount.h>
#include <sys/prctl.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include "arena.h"

enum {
    NOBODY = 65534,
    // Inside the namespaces: they fit 16 bits, and their bytes differ.
    INNER_USER = 0x1234,
    INNER_GROUP = 0x5678,
    NAMESPACES = CLONE_NEWUSER | CLONE_NEWNS | CLONE_NEWUTS | CLONE_NEWIPC | CLONE_NEWPID |
        CLONE_NEWNET,
};

static struct scenario *scenarios;

void add_scenario(struct scenario *scenario) {
    scenario->next = scenarios;
    scenarios = scenario;
}

static void drop_privilege(void) {
    if (geteuid() == 0 && (setgroups(1, &(gid_t){NOBODY}) || setresgid(NOBODY, NOBODY, NOBODY) ||
                           setresuid(NOBODY, NOBODY, NOBODY)))
        err(1, "cannot give up root");
    struct __user_cap_header_struct header = {.version = _LINUX_CAPABILITY_VERSION_3};
    struct __user_cap_data_struct none[_LINUX_CAPABILITY_U32S_3] = {0};
    SET_UP(capset, &header, none);
    SET_UP(prctl, PR_SET_DUMPABLE, 1); // or /proc/self/uid_map stays root's
}

static bool write_file(const char *path, const char *text) {
    int fd = open(path, O_WRONLY);
    bool is_written = write(fd, text, strlen(text)) > 0;
    close(fd);
    return is_written;
}

static bool map_id(const char *path, unsigned inner, unsigned outer) {
    char line[32];
    snprintf(line, sizeof line, "%u %u 1", inner, outer);
    return write_file(path, line);
}

static bool raise_loopback(void) {
    int fd = socket(AF_INET, SOCK_DGRAM, 0);
    bool is_up = !ioctl(fd, SIOCSIFFLAGS, &(struct ifreq){.ifr_name = "lo", .ifr_flags = IFF_UP});
    close(fd);
    return is_up;
}

static bool enter_namespaces(void) {
    unsigned user = geteuid(), group = getegid();
    return !unshare(NAMESPACES) && write_file("/proc/self/setgroups", "deny") &&
           map_id("/proc/self/uid_map", INNER_USER, user) &&
           map_id("/proc/self/gid_map", INNER_GROUP, group) &&
           !mount(NULL, "/", NULL, MS_REC | MS_PRIVATE, NULL) && raise_loopback();
}

// Returns 0 in a child that dies with its parent.
static pid_t start_child(void) {
    pid_t child = fork();
    if (child < 0)
        err(1, "fork");
    if (child == 0)
        SET_UP(prctl, PR_SET_PDEATHSIG, SIGKILL);
    return child;
}

static int status_of(pid_t child) {
    int status;
    SET_UP(wait4, child, &status, 0, NULL);
    return WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status);
}

static void go_on_in_child(void) {
    pid_t child = start_child();
    if (child)
        _exit(status_of(child));
}

// Some systems grant the namespaces but no rights in them, and there is no way back out.
static bool has_namespaces(void) {
    pid_t child = start_child();
    if (!child)
        _exit(!enter_namespaces());
    return status_of(child) == 0;
}

static void run(const struct scenario *scenario, bool is_isolated) {
    if (is_isolated) {
        if (!enter_namespaces())
            err(1, "cannot enter new namespaces");
        SET_UP(prctl, PR_SET_PDEATHSIG, SIGKILL); // new credentials may have cleared it
        go_on_in_child(); // the namespace's init, which signals treat differently
        go_on_in_child();
    }
    SET_UP(mkdir, scenario->name, 0700);
    SET_UP(chdir, scenario->name);
    scenario->run();
    _exit(0);
}

int main(int count, char **arguments) {
    if (count < 2)
        errx(2, "usage: harness POISON [--no-namespaces]");
    poison = (uint8_t)strtoul(arguments[1], NULL, 0);
    drop_privilege();
    bool is_isolated = count == 2 && has_namespaces();
    for (const struct scenario *scenario = scenarios; scenario; scenario = scenario->next) {
        if (scenario->needs_namespaces && !is_isolated) {
            dprintf(STDOUT_FILENO, "omitted %s\n", scenario->name);
            continue;
        }
        pid_t child = start_child();
        if (!child)
            run(scenario, is_isolated);
        int status = status_of(child);
        if (status)
            errx(1, "the scenario %s ended with status %d", scenario->name, status);
    }
    return 0;
}
