// A run: the variants, and all their tasks. One thread serves them, with a fiber for each task.
#ifndef ISOCALL_RUN_H
#define ISOCALL_RUN_H

#include <time.h>

#include "task.h"

struct stray { // a new task's first stop, reported before its parent's clone
    pid_t pid;
    int status;
};

struct run {
    struct iso_abort abort; // first, so that its function can find the run
    const struct options *options;
    const struct iso_policy *policy;
    struct timespec start; // on the clock of file times
    unsigned count;
    struct variant *variants;
    sigset_t original_mask; // for the variants to inherit, with the action for SIGCHLD
    struct sigaction original_child_action;

    LIST_HEAD(, iso_task) tasks;
    unsigned serving;  // tasks whose fibers have not ended
    unsigned launched; // variants
    int suspended;     // tasks
    struct stray *strays;
    size_t stray_count;

    bool has_children, has_first_ended;
    struct iso_end end; // of the leader's first process
    bool is_aborted, is_all_killed;
    bool was_asked_to_end;
    uint32_t culprit; // the thread that found a divergence first
    uint64_t grace_until_ms;
};

// Finds the programs; exits with a message if one cannot run.
void run_create(struct run *run, const struct options *options, const struct iso_policy *policy);
// Starts every variant, and holds it before its first instruction.
void run_launch(struct run *run);
// Lets them run, and returns once all their processes have ended or were stopped.
void run_to_end(struct run *run);
void run_destroy(struct run *run);

// For the tasks.
bool run_has_killed(const struct run *run, const struct iso_task *task);
void run_note_done(struct run *run, const struct iso_task *task);

// events.c
void run_take_signals(struct run *run);
// Runs the fibers, then waits until one has something to do, at most until a time.
void run_turn(struct run *run, bool (*is_over)(const struct run *), uint64_t deadline_ms);
// Returns its number, or a negative one if none has come.
int run_await_signal(siginfo_t *info, uint64_t deadline_ms);
// Whether a signal to the monitor is one with which a person or a service manager ends a program.
bool run_asks_to_end(const siginfo_t *info);
// Returns the status, or 0.
int run_take_stray(struct run *run, pid_t pid);

#endif
