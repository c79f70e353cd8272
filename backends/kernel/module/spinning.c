// A twin that is at work on another processor mostly answers sooner than a sleeper could be woken.
// So a task spins for it first, in time that its own processor has no other use for.
#include <linux/moduleparam.h>
#include <linux/sched/clock.h>
#include <linux/sched/stat.h>

#include "task.h"

enum {
    MAX_SPINS_SKIPPED = 63,
};

// Longer than it takes to wake an idle virtual processor, or twins would take turns at sleeping.
static ushort spin_us = 500;
module_param(spin_us, ushort, 0644);
MODULE_PARM_DESC(spin_us, "The most microseconds that a task spins for its twin before it sleeps");

static bool is_at_work(const struct task_struct *twin) {
    unsigned state = READ_ONCE(twin->__state);
    return state == TASK_RUNNING || state == TASK_WAKING;
}

static bool may_spin(const struct task_struct *twin) {
    return is_at_work(twin) && single_task_running() && !need_resched() &&
           !fatal_signal_pending(current);
}

// The twin may be in long calls, or on a virtual processor that its host is not running.
static void back_off(struct spinning *spinning) {
    spinning->skips = spinning->penalty;
    spinning->penalty = min_t(unsigned, 2 * spinning->penalty + 1, MAX_SPINS_SKIPPED);
}

bool task_spin(struct iso_task *task, const struct task_struct *twin) {
    struct spinning *spinning = &task->spinning;
    if (READ_ONCE(task->is_woken))
        return true;
    if (spinning->skips > 0) {
        spinning->skips--;
        return false;
    }
    uint64_t until = local_clock() + READ_ONCE(spin_us) * NSEC_PER_USEC;
    for (; may_spin(twin); cpu_relax()) {
        if (local_clock() >= until) {
            back_off(spinning);
            break;
        }
        if (READ_ONCE(task->is_woken)) {
            spinning->penalty = 0;
            return true;
        }
    }
    return false;
}
