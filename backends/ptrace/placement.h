// Which core the tasks run on.
//
// Waking an idle core costs several times what a stop does. So tasks that make many calls are
// gathered on the monitor's core. Twins that compute between their calls are kept apart, since the
// scheduler often wakes one on the other's core. All others are left to it. The program never sees
// that: every task gets its own affinity back before a call that could show it or pass it on.
#ifndef ISOCALL_PLACEMENT_H
#define ISOCALL_PLACEMENT_H

#include <sched.h>
#include <stdbool.h>
#include <stdint.h>

struct iso_task;
struct run;

struct pin {
    bool is_set;
    cpu_set_t before, meanwhile;
};

enum placing {
    PLACE_FREE,
    PLACE_GATHERED,
    PLACE_APART,
};

struct task_placement {
    enum placing place;
    struct pin pin;
    bool is_batch;  // its scheduling policy, while it has a place
    unsigned calls; // in this period
};

struct placement {
    struct pin pin; // the monitor's
    int core;
    unsigned holds; // reasons to leave every task alone
    bool has_placed;
    unsigned periods;
    uint64_t review_ms; // 0 until activity begins the next period
};

// A task is about to run.
void placement_note_activity(struct run *run);
void placement_note_call(struct iso_task *task);
// Moves the tasks whose pace has changed. Returns when to call it again.
uint64_t placement_review(struct run *run);
// Between these two, every affinity is the program's own.
void placement_hold(struct run *run);
void placement_resume(struct run *run);
// Whether the task's call needs that.
bool placement_would_show(const struct iso_task *task);

#endif
