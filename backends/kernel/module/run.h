// A run: the variants on this machine, and all their tasks. It lasts as long as they do, or its
// launcher's open device.
#ifndef ISOCALL_KERNEL_RUN_H
#define ISOCALL_KERNEL_RUN_H

#include <linux/mutex.h>
#include <linux/wait.h>
#include <linux/workqueue.h>

#include "partners.h"
#include "questions.h"
#include "snapshot.h"
#include "task.h"

enum {
    // After a divergence the leader is dead, and the other followers get this long to reach the
    // same call, so that the report has their values too.
    GRACE_MS = 1000,
};

struct variant {
    struct iso_variant core;
    struct run *run;
    bool is_local;
    struct partner *partner;   // if this machine talks to the one that has it
    struct mutex lock;         // held by the task that is in the engine, except while it waits
    struct list_head sleepers; // its tasks that wait for each other
    struct list_head unwoken;  // the ends of its links whose followers are owed a waking
    struct iso_testimony testimony;
    char root[ISO_PATH_MAX];
};

struct run {
    struct iso_abort abort; // first, so that its function can find the run
    struct kref references;
    struct pid *launcher;
    wait_queue_head_t news; // for the launcher
    struct questions questions;

    struct mutex setup; // for the requests that change what follows, all before the start
    uint8_t *table;
    struct iso_policy policy;
    struct snapshot snapshot;
    unsigned count;
    bool has_started;

    spinlock_t lock; // for what follows
    struct list_head tasks, processes, unclaimed_links;
    unsigned task_count;
    bool has_children, is_aborted, is_all_killed;
    bool has_diverged; // else a loss has aborted it
    uint32_t culprit;  // the thread that found a divergence first
    const char *loss;
    unsigned lost_variant;

    atomic_t suspended; // tasks of the leader
    struct delayed_work grace;
    struct variant variants[ISO_MAX_VARIANTS];
};

// run.c
// For the current process as its launcher. NULL without memory.
struct run *run_create(void);
void run_put(struct run *run);
// Kills the leader at once, and the followers when they have had time to testify.
void run_abort(struct run *run, uint32_t culprit);
// Kills all at once.
void run_lose(struct run *run, unsigned variant, const char *why);
// The launcher has gone.
void run_abandon(struct run *run);
bool run_has_killed(const struct run *run, const struct iso_task *task);
void run_note_done(struct run *run, struct iso_task *task);
// Its last task has ended.
void run_note_empty(struct run *run);
bool run_is_over(const struct run *run);
bool run_is_suspended(const struct run *run);

// setup.c: these return 0, or a negative errno.
int run_configure(struct run *run, const struct control_run *request);
int run_join(struct run *run, const struct control_seat *seat);
int run_start(struct run *run, const struct control_start *request);

// forwarding.c
bool forwarding_look_up(void);
// Cannot sleep.
void process_note_signal(struct task_struct *target, const kernel_siginfo_t *info);
// False if one of the program's own processes has sent it.
bool run_forward_signal(struct run *run, const struct control_signal *request);

// links.c
// In the engine, before it waits: wakes those that have been left asleep with something to read.
void links_wake_followers(struct variant *variant);
void run_free_links(struct run *run);

// device.c
int control_device_register(void);
void control_device_deregister(void);

#endif
