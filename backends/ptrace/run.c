#include "run.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "launch.h"
#include "messages.h"
#include "trace.h"

enum {
    // After a divergence the leader is dead, and the other followers get this long to reach the
    // same call, so that the report has their values too.
    GRACE_SECONDS = 1,
};

static void log_line(struct iso_task *task, const char *message) {
    (void)task;
    say("%s", message);
}

static void *resize(void *memory, size_t size) {
    if (size > 0)
        return realloc(memory, size);
    free(memory);
    return NULL;
}

static const struct iso_backend backend = {
    .release = task_release,
    .execute = task_execute,
    .finish = task_finish,
    .wait_under_mask = task_wait_under_mask,
    .pending_signal = task_pending_signal,
    .terminate = task_terminate,
    .is_alive = task_is_alive,
    .is_off_limits = task_is_off_limits,
    .find_private = task_find_private,
    .lend = task_lend,
    .private_base = task_private_base,
    .move_descriptor = task_move_descriptor,
    .descriptor_class = task_descriptor_class,
    .close_side_door = task_close_side_door,
    .log = log_line,
    .resize = resize,
};

// Through a pidfd, since the pid may have been reaped and reused by now.
static void kill_variant(struct monitor *monitor) {
    monitor->was_killed = true;
    syscall(SYS_pidfd_send_signal, monitor->pidfd, SIGKILL, NULL, 0);
}

static void raise_abort(struct iso_abort *abort) {
    struct run *run = (struct run *)abort;
    kill_variant(&run->monitors[ISO_LEADER]);
    pthread_mutex_lock(&run->lock);
    run->is_aborted = true;
    pthread_cond_signal(&run->changed);
    pthread_mutex_unlock(&run->lock);
}

static void serve(struct monitor *monitor) {
    struct iso_task *task = &monitor->task;
    task_release(task);
    while (task_next_call(task))
        if (!iso_thread_call(&monitor->thread, &task->call))
            return;
    if (!monitor->was_killed)
        monitor->has_ended_alike = iso_thread_end(&monitor->thread, task->end);
}

static void *trace_variant(void *argument) {
    struct monitor *monitor = argument;
    struct run *run = monitor->run;
    struct iso_task *task = &monitor->task;
    launch(task, &monitor->program, run->options, run->policy);
    monitor->pidfd = (int)syscall(SYS_pidfd_open, task->pid, 0);
    if (monitor->pidfd < 0)
        fail(EXIT_CANNOT_START, "cannot open a pidfd: %s", strerror(errno));
    run->facts.pids[monitor->variant.index] = monitor->process.pid = task->pid;
    pthread_barrier_wait(&run->launched);
    monitor->process.leader_pid = run->facts.pids[ISO_LEADER];
    pthread_barrier_wait(&run->released);

    serve(monitor);

    kill_variant(monitor);
    while (task_wait(task, false) != STOP_ENDED)
        continue;
    for (size_t peer = 0; peer < ISO_MAX_VARIANTS; peer++)
        if (monitor->thread.links[peer])
            local_link_close(monitor->thread.links[peer]);
    pthread_mutex_lock(&run->lock);
    run->running--;
    pthread_cond_signal(&run->changed);
    pthread_mutex_unlock(&run->lock);
    return NULL;
}

static void create_monitor(struct run *run, unsigned index) {
    struct monitor *monitor = &run->monitors[index];
    struct program *program = &monitor->program;
    program_find(program, run->options->programs[index], run->options);
    monitor->run = run;
    monitor->variant = (struct iso_variant){
        .index = index,
        .count = run->facts.count,
        .abi = iso_abis[program->abi],
        .policy = run->policy,
        .backend = &backend,
        .abort = &run->abort,
        .lag_ms = run->options->lag_ms,
        .root = program->root,
        .trace = run->options->is_trace ? trace_call : NULL,
    };
    monitor->process.variant = &monitor->variant;
    monitor->process.unloaded_program = program->loader[0] ? program->path : NULL;
    monitor->task = (struct iso_task){.run = &run->facts,
                                      .abi = monitor->variant.abi,
                                      .root = program->root,
                                      .is_leader = index == ISO_LEADER};
    monitor->thread.process = &monitor->process;
    monitor->thread.task = &monitor->task;
    monitor->thread.memory = &monitor->task.memory;
    if (index == ISO_LEADER)
        return;
    monitor->pair = local_pair_create();
    if (!monitor->pair)
        fail(EXIT_CANNOT_START, "out of memory");
    monitor->thread.links[ISO_LEADER] = local_pair_follower(monitor->pair);
    run->monitors[ISO_LEADER].thread.links[index] = local_pair_leader(monitor->pair);
}

void run_create(struct run *run, const struct options *options, const struct iso_policy *policy) {
    unsigned count = options->program_count;
    *run = (struct run){
        .abort.raise = raise_abort,
        .options = options,
        .policy = policy,
        .facts.count = count,
        .monitors = calloc(count, sizeof(struct monitor)),
        .lock = PTHREAD_MUTEX_INITIALIZER,
        .changed = PTHREAD_COND_INITIALIZER,
        .running = count,
    };
    if (!run->monitors)
        fail(EXIT_CANNOT_START, "out of memory");
    clock_gettime(CLOCK_REALTIME_COARSE, &run->facts.start); // the clock of file times
    bool has_narrow_variant = false;
    for (unsigned i = 0; i < count; i++) {
        create_monitor(run, i);
        has_narrow_variant |= run->monitors[i].variant.abi->word_size < sizeof(uint64_t);
    }
    for (unsigned i = 0; i < count; i++)
        run->monitors[i].variant.has_narrow_variant = has_narrow_variant;
}

// One after the other, so that at most one of them has an error to report.
void run_launch(struct run *run) {
    pthread_barrier_init(&run->launched, NULL, 2);
    pthread_barrier_init(&run->released, NULL, run->facts.count + 1);
    for (unsigned i = 0; i < run->facts.count; i++) {
        struct monitor *monitor = &run->monitors[i];
        int error = pthread_create(&monitor->tracer, NULL, trace_variant, monitor);
        if (error)
            fail(EXIT_CANNOT_START, "cannot create a thread: %s", strerror(error));
        pthread_barrier_wait(&run->launched);
    }
}

void run_to_end(struct run *run) {
    pthread_barrier_wait(&run->released);
    pthread_mutex_lock(&run->lock);
    while (run->running > 0 && !run->is_aborted)
        pthread_cond_wait(&run->changed, &run->lock);
    struct timespec deadline;
    clock_gettime(CLOCK_REALTIME, &deadline);
    deadline.tv_sec += GRACE_SECONDS;
    while (run->running > 0 && pthread_cond_timedwait(&run->changed, &run->lock, &deadline) == 0)
        continue;
    pthread_mutex_unlock(&run->lock);

    for (unsigned i = 0; i < run->facts.count; i++)
        kill_variant(&run->monitors[i]);
    for (unsigned i = 0; i < run->facts.count; i++)
        pthread_join(run->monitors[i].tracer, NULL);
}

void run_destroy(struct run *run) {
    for (unsigned i = 0; i < run->facts.count; i++) {
        struct monitor *monitor = &run->monitors[i];
        iso_process_free(&monitor->process);
        local_pair_destroy(monitor->pair);
        close(monitor->task.memory_file);
        close(monitor->pidfd);
    }
    free(run->monitors);
}
