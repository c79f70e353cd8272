// Which core the tasks run on.
//
// Waking an idle core costs several times what a stop does. So tasks that stop often are gathered
// on the monitor's core, and all others are left to the scheduler. The program never sees that:
// every task gets its own affinity back before a call that could show it or pass it on.
#ifndef ISOCALL_PLACEMENT_H
#define ISOCALL_PLACEMENT_H

#include <sched.h>
#include <stdbool.h>
#include <stdint.h>

struct iso_task;
struct run;

struct pin {
    bool is_set;
    cpu_set_t before;
};

struct task_placement {
    struct pin pin;
    unsigned calls; // in this period
};

struct placement {
    struct pin pin; // the monitor's
    int core;
    unsigned holds; // reasons to leave every task alone
    unsigned periods;
    uint64_t review_ms; // 0 until a call begins the next period
};

void placement_note_call(struct iso_task *task);
// Lets go of the tasks that have calmed down. Returns when to call it again.
uint64_t placement_review(struct run *run);
// Between these two, every affinity is the program's own.
void placement_hold(struct run *run);
void placement_resume(struct run *run);
// Whether the task's call needs that.
bool placement_would_show(const struct iso_task *task);

#endif
