#include "run.h"

#include <stdlib.h>
#include <string.h>

#include "backend.h"
#include "launch.h"
#include "messages.h"
#include "services.h"
#include "trace.h"

enum {
    // After a divergence the leader is dead, and the other followers get this long to reach the
    // same call, so that the report has their values too.
    GRACE_MS = 1000,
};

bool run_has_killed(const struct run *run, const struct iso_task *task) {
    return run->is_all_killed || (run->is_aborted && task->is_leader);
}

static void kill_tasks(struct run *run) {
    struct iso_task *task;
    LIST_FOREACH(task, &run->tasks, link) {
        if (run_has_killed(run, task))
            task_terminate(task);
        fiber_wake(task->fiber);
    }
}

static void raise_abort(struct iso_abort *abort) {
    struct run *run = (struct run *)abort;
    if (run->is_aborted)
        return;
    run->is_aborted = true;
    run->grace_until_ms = fiber_now_ms() + GRACE_MS;
    const struct iso_task *task;
    LIST_FOREACH(task, &run->tasks, link)
    if (task->fiber == fiber_current())
        run->culprit = task->thread.id;
    kill_tasks(run);
}

void run_note_done(struct run *run, const struct iso_task *task) {
    // No task may be left behind by a thread that the engine has given up on.
    if (!task->has_ended)
        raise_abort(&run->abort);
    bool is_awaited = false;
    for (unsigned i = 1; run->is_aborted && i < run->count; i++) {
        const struct iso_task *twin = task_twin(run, i, run->culprit);
        is_awaited = is_awaited || (twin && !twin->is_done);
    }
    if (run->is_aborted && !is_awaited)
        run->grace_until_ms = 0;
}

static void create_variant(struct run *run, unsigned index) {
    struct variant *variant = &run->variants[index];
    program_find(&variant->program, run->options->programs[index], run->options);
    variant->run = run;
    variant->core = (struct iso_variant){
        .index = index,
        .count = run->count,
        .abi = iso_abis[variant->program.abi],
        .policy = run->policy,
        .backend = &ptrace_backend,
        .abort = &run->abort,
        .lag_ms = run->options->lag_ms,
        .root = variant->program.root,
        .has_static_files = run->options->static_count > 0,
        .trace = run->options->is_trace ? trace_call : NULL,
    };
}

void run_create(struct run *run, const struct options *options, const struct iso_policy *policy) {
    *run = (struct run){
        .abort.raise = raise_abort,
        .options = options,
        .policy = policy,
        .count = options->program_count,
        .variants = calloc(options->program_count, sizeof(struct variant)),
    };
    if (!run->variants)
        fail(EXIT_CANNOT_START, "out of memory");
    clock_gettime(CLOCK_REALTIME_COARSE, &run->start);
    bool has_narrow_variant = false;
    for (unsigned i = 0; i < run->count; i++) {
        create_variant(run, i);
        has_narrow_variant |= run->variants[i].core.abi->word_size < sizeof(uint64_t);
    }
    for (unsigned i = 0; i < run->count; i++)
        run->variants[i].core.has_narrow_variant = has_narrow_variant;
}

static void launch_and_serve(void *argument) {
    struct iso_task *task = argument;
    struct run *run = task->run;
    struct process *process = task->process;
    const struct program *program = &process->variant->program;
    launch(task);
    process->core.pid = task->thread.tid = task->pid;
    const struct iso_task *leader = task;
    while (!leader->is_leader)
        leader = LIST_NEXT(leader, link);
    process->core.leader_pid = leader->pid;
    task->thread.id = (uint32_t)leader->pid;
    memcpy(process->program, program->path, sizeof process->program);
    process->core.unloaded_program = program->loader[0] ? process->program : NULL;
    if (!task_link(task))
        fail(EXIT_CANNOT_START, "out of memory");
    run->launched++;
    task_serve(task);
}

static bool is_launched(const struct run *run) {
    return run->launched == run->serving;
}

// One after the other, so that at most one of them has an error to report.
void run_launch(struct run *run) {
    run_take_signals(run);
    for (unsigned i = 0; i < run->count; i++) {
        if (!task_create(&run->variants[i], NULL, 0, launch_and_serve))
            fail(EXIT_CANNOT_START, "out of memory");
        while (!is_launched(run))
            run_turn(run, is_launched, FIBER_NEVER);
    }
}

static bool is_over(const struct run *run) {
    return run->serving == 0;
}

static bool is_due(const struct run *run) {
    return is_over(run) ||
           (run->is_aborted && !run->is_all_killed && fiber_now_ms() >= run->grace_until_ms);
}

void run_to_end(struct run *run) {
    struct iso_task *task;
    LIST_FOREACH(task, &run->tasks, link)
    task_start(task);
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

void run_destroy(struct run *run) {
    while (!LIST_EMPTY(&run->tasks))
        task_destroy(LIST_FIRST(&run->tasks));
    for (unsigned i = 0; i < run->count; i++)
        iso_variant_free(&run->variants[i].core);
    free(run->strays);
    free(run->variants);
}
