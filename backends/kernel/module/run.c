#include "run.h"

#include <linux/module.h>
#include <linux/slab.h>

bool run_has_killed(const struct run *run, const struct iso_task *task) {
    return READ_ONCE(run->is_all_killed) || (task->is_leader && READ_ONCE(run->is_aborted));
}

// Under the lock.
static void kill_tasks(struct run *run) {
    struct iso_task *task;
    list_for_each_entry(task, &run->tasks, link) {
        if (run_has_killed(run, task))
            task_terminate(task);
        task_wake(task);
    }
}

static void kill_all(struct run *run) {
    run->is_aborted = run->is_all_killed = true;
    kill_tasks(run);
    partners_stir(run);
}

static void end_grace(struct work_struct *grace) {
    struct run *run = container_of(to_delayed_work(grace), struct run, grace);
    spin_lock(&run->lock);
    kill_all(run);
    spin_unlock(&run->lock);
}

// Under the lock.
static void await_testimonies(struct run *run) {
    for (unsigned i = 1; i < run->count; i++) {
        const struct iso_task *twin = task_twin(run, i, run->culprit);
        if (twin && !twin->has_testified)
            return;
    }
    kill_all(run);
}

void run_abort(struct run *run, uint32_t culprit) {
    spin_lock(&run->lock);
    if (!run->is_aborted) {
        run->is_aborted = run->has_diverged = true;
        run->culprit = culprit;
        kill_tasks(run);
        for (unsigned i = 0; i < run->count; i++)
            if (run->variants[i].is_local)
                iso_testify(&run->variants[i].testimony, culprit, NULL);
        schedule_delayed_work(&run->grace, msecs_to_jiffies(GRACE_MS));
        partners_stir(run);
    }
    spin_unlock(&run->lock);
}

void run_lose(struct run *run, unsigned variant, const char *why) {
    spin_lock(&run->lock);
    if (!run->loss) {
        run->loss = why;
        run->lost_variant = variant;
        kill_all(run);
    }
    spin_unlock(&run->lock);
}

static void abort_for(struct run *run, const struct iso_task *task) {
    partners_heed(task->variant); // a link may have closed because its partner is lost
    run_abort(run, task->thread.id);
}

static void raise_abort(struct iso_abort *abort) {
    abort_for((struct run *)abort, task_find(current));
}

void run_note_done(struct run *run, struct iso_task *task) {
    // No task may be left behind by a thread that the engine has given up on.
    if (!task->has_ended)
        abort_for(run, task);
    spin_lock(&run->lock);
    task->has_testified = true;
    if (run->has_diverged && task->thread.id == run->culprit)
        iso_testify(&task->variant->testimony, run->culprit, &task->thread);
    if (run->is_aborted && !run->is_all_killed)
        await_testimonies(run);
    spin_unlock(&run->lock);
}

void run_note_empty(struct run *run) {
    partners_stir(run);
    wake_up_interruptible(&run->news);
}

bool run_is_over(const struct run *run) {
    if (!READ_ONCE(run->has_started) || READ_ONCE(run->task_count) > 0)
        return false;
    for (unsigned i = 0; i < run->count; i++) {
        const struct partner *partner = run->variants[i].partner;
        if (partner && !READ_ONCE(partner->is_settled))
            return READ_ONCE(run->loss) && !run->has_diverged;
    }
    return true;
}

bool run_is_suspended(const struct run *run) {
    const struct partner *leader = READ_ONCE(run->variants[ISO_LEADER].partner);
    return !READ_ONCE(run->is_all_killed) &&
           (atomic_read(&run->suspended) > 0 || (leader && READ_ONCE(leader->peer.is_suspended)));
}

void run_abandon(struct run *run) {
    spin_lock(&run->lock);
    kill_all(run);
    spin_unlock(&run->lock);
    // Whatever the engine still waits for on behalf of a dead task, it now gives up.
    for (unsigned i = 0; i < run->count; i++)
        WRITE_ONCE(run->variants[i].core.lag_ms, 1);
    partners_stop(run);
}

struct run *run_create(void) {
    struct run *run = kvzalloc(sizeof *run, GFP_KERNEL_ACCOUNT);
    if (!run)
        return NULL;
    __module_get(THIS_MODULE);
    run->abort.raise = raise_abort;
    kref_init(&run->references);
    run->launcher = get_task_pid(current, PIDTYPE_TGID);
    init_waitqueue_head(&run->news);
    mutex_init(&run->questions.turn);
    mutex_init(&run->questions.lock);
    mutex_init(&run->setup);
    spin_lock_init(&run->lock);
    INIT_LIST_HEAD(&run->tasks);
    INIT_LIST_HEAD(&run->processes);
    INIT_LIST_HEAD(&run->unclaimed_links);
    INIT_DELAYED_WORK(&run->grace, end_grace);
    for (unsigned i = 0; i < ISO_MAX_VARIANTS; i++) {
        struct variant *variant = &run->variants[i];
        variant->run = run;
        variant->core.index = i;
        variant->core.policy = &run->policy;
        variant->core.backend = &kernel_backend;
        variant->core.abort = &run->abort;
        variant->core.root = variant->root;
        mutex_init(&variant->lock);
        INIT_LIST_HEAD(&variant->sleepers);
        INIT_LIST_HEAD(&variant->unwoken);
    }
    return run;
}

static void destroy(struct kref *references) {
    struct run *run = container_of(references, struct run, references);
    partners_free(run);
    cancel_delayed_work_sync(&run->grace);
    run_free_links(run);
    for (unsigned i = 0; i < ISO_MAX_VARIANTS; i++)
        iso_variant_free(&run->variants[i].core);
    snapshot_free(&run->snapshot);
    kvfree(run->table);
    put_pid(run->launcher);
    kvfree(run);
    module_put(THIS_MODULE);
}

void run_put(struct run *run) {
    kref_put(&run->references, destroy);
}
