// A run: the variants, and all their tasks. One thread serves them, with a fiber for each task.
#ifndef ISOCALL_RUN_H
#define ISOCALL_RUN_H

#include "runner.h"
#include "task.h"

enum {
    // After a divergence the leader is dead, and the other followers get this long to reach the
    // same call, so that the report has their values too.
    GRACE_MS = 1000,
};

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
    struct placement placement;
    struct run_notices notices;
    struct run_proxy proxy;
    struct board *board; // NULL, as the next is, without agents
    const struct iso_split *split;

    bool has_children, has_first_ended;
    struct iso_end end; // of the leader's first process
    bool is_started, has_partners;
    bool is_aborted, is_all_killed;
    bool has_diverged; // else a loss has aborted it
    bool was_asked_to_end;
    uint32_t culprit; // the thread that found a divergence first
    uint64_t grace_until_ms;
    const char *loss;
    unsigned lost_variant;
    uint64_t idle_since_ms; // when the last task ended, if a farewell is still due
};

// For the tasks.
bool run_has_killed(const struct run *run, const struct iso_task *task);
void run_note_done(struct run *run, const struct iso_task *task);

void run_abort(struct run *run, uint32_t culprit);
void run_lose(struct run *run, unsigned variant, const char *why);

// partners.c
// NULL unless this monitor talks to that variant's over a network.
struct iso_peer *run_peer(const struct run *run, unsigned variant);
void run_tell_abort(const struct run *run);
void run_halt_peers(const struct run *run);
// Acts on aborts and losses.
void run_heed_peers(struct run *run);
bool run_awaits_farewell(const struct run *run);
bool run_is_suspended(const struct run *run);

// events.c
// Runs the fibers, then waits until one has something to do, at most until a time.
void run_turn(struct run *run, bool (*is_over)(const struct run *), uint64_t deadline_ms);
// Returns the status, or 0.
int run_take_stray(struct run *run, pid_t pid);

#endif
