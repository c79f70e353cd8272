// The kernel backend's launcher. It starts the variants, and then only answers the module's rare
// questions, passes signals on, and collects the outcome.
#include <errno.h>
#include <linux/seccomp.h>
#include <poll.h>
#include <stdlib.h>
#include <string.h>
#include <sys/ioctl.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include "answers.h"
#include "child.h"
#include "device.h"
#include "heap.h"
#include "inbox.h"
#include "messages.h"
#include "partner.h"
#include "signal_info.h"

enum {
    // A process that stops tells only its own parent, so the launcher looks for itself.
    STOP_CHECK_MS = 20,
};

struct launcher {
    struct lineup *lineup;
    int device;
    pid_t pids[ISO_MAX_VARIANTS]; // of the first processes, until they have been reaped
    struct iso_end end;           // of the leader's
    bool was_asked_to_end;
};

static void check(const struct lineup *lineup) {
    const struct options *options = lineup->options;
    if (options->command == COMMAND_TRACE)
        fail(EXIT_CANNOT_START, "trace works only with --backend ptrace");
    for (unsigned i = 0; i <= options->program_count; i++) {
        const char *url = i < options->program_count ? options->programs[i] : options->listen;
        if (url && !strncmp(url, "enet://", strlen("enet://")))
            fail(EXIT_CANNOT_START, "%s: the kernel backend speaks only tcp://", url);
    }
    close(device_create_run(lineup, 2));
}

// The filter allows everything. Having one is what leads the variant's calls past the module.
_Noreturn static void become_variant(int device, const struct child *child) {
    static struct control_seat seat;
    const struct program *program = &child->lineup->seats[child->variant].program;
    seat = (struct control_seat){child->variant, program->abi,
                                 .has_loader = program->loader[0] != '\0'};
    memcpy(seat.root, program->root, sizeof seat.root);
    memcpy(seat.program, program->path, sizeof seat.program);
    struct sock_filter allow = BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_ALLOW);
    child_tie_to_monitor(child);
    child_install_filter(child, &(struct sock_fprog){1, &allow});
    int error = ioctl(device, CONTROL_JOIN, &seat) == 0 ? 0 : errno;
    child_require(child, error != EIO, "be monitored, as ftrace does not call the module");
    child_require(child, !error, "join the run");
    child_prepare(child);
    child_execute(child);
}

static void reap(struct launcher *launcher, pid_t which, int flags) {
    int status = 0;
    for (pid_t pid; (pid = waitpid(which, &status, __WALL | flags)) > 0;) {
        if (pid == launcher->pids[ISO_LEADER])
            launcher->end = (struct iso_end){.by_signal = WIFSIGNALED(status),
                                             .code = WIFSIGNALED(status) ? WTERMSIG(status)
                                                                         : WEXITSTATUS(status)};
        for (unsigned i = 0; i < ISO_MAX_VARIANTS; i++)
            launcher->pids[i] = launcher->pids[i] == pid ? 0 : launcher->pids[i];
    }
}

// Other signals than that of a child's end wait until the run has started.
static void await_launch(struct launcher *launcher, const struct child *child) {
    while (!answer_question(launcher->device, launcher->lineup)) {
        reap(launcher, launcher->pids[child->variant], WNOHANG);
        if (!launcher->pids[child->variant])
            child_explain_failure(child);
        poll(&(struct pollfd){launcher->device, POLLIN, 0}, 1, STOP_CHECK_MS);
    }
}

static void launch_variant(struct launcher *launcher, unsigned index) {
    struct child child = child_plan(launcher->lineup, index);
    pid_t pid = launcher->pids[index] = child_fork();
    if (pid == 0)
        become_variant(launcher->device, &child);
    await_launch(launcher, &child);
    child_free(&child);
    if (index == ISO_LEADER)
        launcher->lineup->leader_pid = pid;
}

static void *launch_run(struct lineup *lineup) {
    struct launcher *launcher = heap_or_exit(calloc(1, sizeof *launcher));
    launcher->lineup = lineup;
    launcher->device = device_create_run(lineup, lineup->count);
    inbox_open();
    // A daemon's parent is the launcher, which can then tell it from the program's other processes.
    prctl(PR_SET_CHILD_SUBREAPER, 1);
    prctl(PR_SET_DUMPABLE, 0);
    // One after the other, so that at most one of them has an error to report.
    for (unsigned i = 0; i < lineup->count; i++)
        if (lineup->seats[i].is_local)
            launch_variant(launcher, i);
    return launcher;
}

static void start(const struct launcher *launcher, struct outcome *outcome) {
    struct lineup *lineup = launcher->lineup;
    if (lineup->has_static_files)
        device_hand_over_snapshot(launcher->device);
    partners_start(lineup, outcome);
    for (unsigned i = 0; i < lineup->count; i++)
        if (lineup->seats[i].partner)
            device_hand_over_partner(launcher->device, i, lineup->seats[i].partner);
    struct control_start request = {lineup->leader_pid, lineup_abis(lineup),
                                    lineup_has_narrow_variant(lineup)};
    device_request(launcher->device, CONTROL_START, &request, "start the variants");
}

static void forward(struct launcher *launcher, const siginfo_t *info) {
    struct control_signal request = {signal_from_info(info), inbox_reaches_by_itself(info, 0)};
    if (device_request(launcher->device, CONTROL_FORWARD, &request, "pass a signal on"))
        launcher->was_asked_to_end |= inbox_asks_to_end(info);
}

static void take_signal(struct launcher *launcher) {
    siginfo_t info;
    int number = inbox_await(&info, 0);
    if (number == SIGCHLD)
        reap(launcher, -1, WNOHANG);
    else if (number > 0)
        inbox_follow_job_control(number, false);
    if (number > 0 && inbox_is_for_program(&info))
        forward(launcher, &info);
}

static void run_to_end(struct launcher *launcher, struct control_state *state) {
    struct pollfd events[] = {{launcher->device, POLLIN, 0}, {inbox_descriptor(), POLLIN, 0}};
    for (;;) {
        device_request(launcher->device, CONTROL_STATE, state, "ask the kernel about the run");
        if (state->is_over)
            break;
        bool awaits_stop = inbox_follow_job_control(0, state->is_suspended);
        poll(events, ISO_COUNT(events), awaits_stop ? STOP_CHECK_MS : -1);
        if (events[1].revents)
            take_signal(launcher);
        if (events[0].revents)
            answer_question(launcher->device, launcher->lineup);
    }
    for (unsigned i = 0; i < ISO_MAX_VARIANTS; i++)
        if (launcher->pids[i])
            reap(launcher, launcher->pids[i], 0);
    reap(launcher, -1, WNOHANG);
}

static void finish_run(void *argument, struct outcome *outcome) {
    static struct control_state state; // the outcome refers to it
    struct launcher *launcher = argument;
    start(launcher, outcome);
    run_to_end(launcher, &state);
    outcome->is_aborted = state.has_diverged;
    outcome->has_children = state.has_children;
    outcome->was_asked_to_end = launcher->was_asked_to_end;
    outcome->end = launcher->end;
    outcome->counts = state.counts;
    outcome->culprit = state.culprit;
    outcome->loss = state.loss[0] ? state.loss : NULL;
    outcome->lost_variant = state.lost_variant;
    outcome->traffic = (struct traffic){state.sent_bytes, state.received_bytes, state.batches};
    for (unsigned i = 0; state.has_diverged && i < launcher->lineup->count; i++) {
        struct control_testimony request = {i, (uintptr_t)&outcome->testimonies[i]};
        device_request(launcher->device, CONTROL_TESTIMONY, &request, "learn about the divergence");
    }
    close(launcher->device);
    free(launcher);
}

const struct runner kernel_runner = {launch_run, finish_run, check};
