#include "run.h"

#include <stdlib.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/wait.h>

#include "backend.h"
#include "heap.h"
#include "inbox.h"
#include "launch.h"
#include "messages.h"
#include "partner.h"
#include "services.h"
#include "trace.h"

bool run_has_killed(const struct run *run, const struct iso_task *task) {
    return run->is_all_killed || (run->is_aborted && task->is_leader);
}

static void kill_tasks(struct run *run) {
    struct iso_task *task;
    if (run->is_all_killed)
        run_halt_peers(run);
    LIST_FOREACH(task, &run->tasks, link) {
        if (run_has_killed(run, task))
            task_terminate(task);
        fiber_wake(task->fiber);
    }
}

void run_abort(struct run *run, uint32_t culprit) {
    if (run->is_aborted)
        return;
    run->is_aborted = run->has_diverged = true;
    run->grace_until_ms = fiber_now_ms() + GRACE_MS;
    run->culprit = culprit;
    kill_tasks(run);
    run_tell_abort(run);
}

void run_lose(struct run *run, unsigned variant, const char *why) {
    run->loss = why;
    run->lost_variant = variant;
    run->is_aborted = run->is_all_killed = true;
    kill_tasks(run);
}

static void raise_abort(struct iso_abort *abort) {
    struct run *run = (struct run *)abort;
    const struct iso_task *task;
    run_heed_peers(run); // a link may have closed because its peer is lost
    LIST_FOREACH(task, &run->tasks, link)
    if (task->fiber == fiber_current())
        run_abort(run, task->thread.id);
}

void run_note_done(struct run *run, const struct iso_task *task) {
    // No task may be left behind by a thread that the engine has given up on.
    if (!task->has_ended)
        raise_abort(&run->abort);
    bool is_awaited = false;
    for (unsigned i = 1; run->is_aborted && i < run->lineup->count; i++) {
        const struct iso_task *twin = task_twin(run, i, run->culprit);
        is_awaited = is_awaited || (twin && !twin->is_done);
    }
    if (run->is_aborted && !is_awaited)
        run->grace_until_ms = 0;
}

static void launch_and_serve(void *argument) {
    struct iso_task *task = argument;
    struct lineup *lineup = task->run->lineup;
    struct process *process = task->process;
    const struct program *program = &lineup->seats[process->variant->core.index].program;
    launch(task);
    if (task->is_leader)
        lineup->leader_pid = task->pid;
    process->core.pid = task->thread.tid = task->pid;
    process->core.leader_pid = lineup->leader_pid;
    task->thread.id = (uint32_t)lineup->leader_pid;
    memcpy(process->program, program->path, sizeof process->program);
    process->core.unloaded_program = program->loader[0] ? process->program : NULL;
    task->run->launched++;
    task_serve(task);
}

static bool is_launched(const struct run *run) {
    return run->launched == run->serving;
}

static void launch_variant(struct run *run, unsigned index) {
    struct variant *variant = &run->variants[index];
    *variant = (struct variant){lineup_variant(run->lineup, index), .run = run};
    variant->core.backend = &ptrace_backend;
    variant->core.split = run->split;
    variant->core.abort = &run->abort;
    variant->core.trace = run->lineup->options->command == COMMAND_TRACE ? trace_call : NULL;
    if (!task_create(variant, NULL, 0, launch_and_serve))
        fail(EXIT_CANNOT_START, "out of memory");
    while (!is_launched(run))
        run_turn(run, is_launched, FIBER_NEVER);
}

static void *launch_run(struct lineup *lineup) {
    struct run *run = heap_or_exit(calloc(1, sizeof *run));
    run->abort.raise = raise_abort;
    run->lineup = lineup;
    inbox_open();
    // A daemon's parent is the monitor, which can then tell it from the program's other processes.
    prctl(PR_SET_CHILD_SUBREAPER, 1);
    // The monitor is closed to other processes, except while it forks variants to trace them.
    prctl(PR_SET_DUMPABLE, 1);
    inprocess_open(run);
    run->notices.are_taken = notices_are_possible(lineup);
    // One after the other, so that at most one of them has an error to report.
    for (unsigned i = 0; i < lineup->count; i++)
        if (lineup->seats[i].is_local)
            launch_variant(run, i);
    prctl(PR_SET_DUMPABLE, 0);
    return run;
}

static bool is_over(const struct run *run) {
    return run->serving == 0 && !run_awaits_farewell(run);
}

static bool is_due(const struct run *run) {
    return is_over(run) ||
           (run->is_aborted && !run->is_all_killed && fiber_now_ms() >= run->grace_until_ms);
}

static void start_variants(struct run *run) {
    for (unsigned i = 0; i < run->lineup->count; i++) {
        struct iso_task *task = task_twin(run, i, (uint32_t)run->lineup->leader_pid);
        if (!task)
            continue;
        run->variants[i].core.abis = lineup_abis(run->lineup);
        run->variants[i].core.has_narrow_variant = lineup_has_narrow_variant(run->lineup);
        if (!task_link(task))
            fail(EXIT_CANNOT_START, "out of memory");
        task_start(task);
    }
}

static void run_to_end(struct run *run) {
    while (!is_over(run)) {
        bool has_grace = run->is_aborted && !run->is_all_killed;
        // A divergence in this very turn must not wait for the next event.
        run_turn(run, is_due, has_grace ? run->grace_until_ms : fiber_now_ms() + GRACE_MS);
        if (is_due(run) && !is_over(run)) {
            run->is_all_killed = true;
            kill_tasks(run);
        }
    }
    for (size_t i = 0; i < run->stray_count; i++)
        kill(run->strays[i].pid, SIGKILL);
}

// A child that was being born as its parent was killed still holds the program's sockets. With
// __WCLONE this waits for tracees, and not for children that the monitor was started with.
static void end_last_tracees(void) {
    int status = 0;
    for (pid_t pid; (pid = waitpid(-1, &status, __WCLONE)) > 0;)
        if (WIFSTOPPED(status))
            kill(pid, SIGKILL);
    while (waitpid(-1, NULL, WNOHANG) > 0)
        continue;
}

// The engine outside has not counted the calls that stayed inside.
static void testify(struct iso_testimony *testimony, uint32_t id, const struct iso_task *task) {
    iso_testify(testimony, id, task ? &task->thread : NULL);
    testimony->sequence += task ? task->inprocess.calls : 0;
    testimony->finding.sequence += task ? task->inprocess.calls : 0;
}

static void describe(const struct run *run, struct outcome *outcome) {
    outcome->is_aborted = run->has_diverged;
    outcome->loss = run->loss;
    outcome->lost_variant = run->lost_variant;
    outcome->has_children = run->has_children;
    outcome->was_asked_to_end = run->was_asked_to_end;
    outcome->end = run->end;
    outcome->counts = run->variants[ISO_LEADER].core.counts;
    outcome->culprit = run->culprit;
    for (unsigned i = 0; run->is_aborted && i < run->lineup->count; i++) {
        const struct iso_task *task = task_twin(run, i, run->culprit);
        if (run->lineup->seats[i].is_local)
            testify(&outcome->testimonies[i], run->culprit, task);
    }
}

static void destroy(struct run *run) {
    while (!LIST_EMPTY(&run->tasks))
        task_destroy(LIST_FIRST(&run->tasks));
    for (unsigned i = 0; i < run->lineup->count; i++)
        if (run->lineup->seats[i].is_local)
            iso_variant_free(&run->variants[i].core);
    inprocess_close(run);
    notices_close(run);
    free(run->strays);
    free(run);
}

static void finish_run(void *argument, struct outcome *outcome) {
    struct run *run = argument;
    partners_start(run->lineup, outcome);
    run->is_started = true;
    run->has_partners = lineup_has_remote_variant(run->lineup);
    start_variants(run);
    run_to_end(run);
    placement_hold(run); // or the next attempt would inherit the monitor's core
    if (run->is_aborted && run->lineup->options->restarts)
        end_last_tracees();
    describe(run, outcome);
    for (unsigned i = 0; run_peer(run, ISO_LEADER) && i < run->lineup->count; i++)
        if (run->lineup->seats[i].is_local)
            partners_leave(run->lineup, run->has_diverged ? &outcome->testimonies[i] : NULL);
    destroy(run);
}

const struct runner ptrace_runner = {.launch = launch_run, .finish = finish_run};
const struct runner inprocess_runner = {launch_run, finish_run, inprocess_check};
