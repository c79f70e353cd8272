// A run: the variants, and all their tasks. One thread serves them, with a fiber for each task.
#ifndef ISOCALL_RUN_H
#define ISOCALL_RUN_H

#include "runner.h"
#include "task.h"

struct stray { // a new task's first stop, reported before its parent's clone
    pid_t pid;
    int status;
};

struct run {
    struct iso_abort abort; // first, so that its function can find the run
    struct lineup *lineup;
    struct variant variants[ISO_MAX_VARIANTS]; // only the local ones are in use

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

// For the tasks.
bool run_has_killed(const struct run *run, const struct iso_task *task);
void run_note_done(struct run *run, const struct iso_task *task);

// events.c
// Runs the fibers, then waits until one has something to do, at most until a time.
void run_turn(struct run *run, bool (*is_over)(const struct run *), uint64_t deadline_ms);
// Returns the status, or 0.
int run_take_stray(struct run *run, pid_t pid);

#endif
