// Marks: which of the kernel's tasks are variants', and whose a pid is.
#include <linux/hashtable.h>
#include <linux/sched/task.h>
#include <linux/slab.h>
#include <linux/vmalloc.h>

#include "run.h"

enum {
    MARK_BITS = 10,
};

static DEFINE_HASHTABLE(marks, MARK_BITS);
static DEFINE_SPINLOCK(marks_lock);

// Also called where preemption is off, and from ftrace.
struct iso_task *notrace task_find(const struct task_struct *self) {
    struct iso_task *task;
    preempt_disable_notrace();
    hash_for_each_possible_rcu_notrace(marks, task, mark, (unsigned long)self) {
        if (task->self == self)
            break;
    }
    preempt_enable_notrace();
    return task;
}

struct iso_task *task_twin(const struct run *run, unsigned variant, uint32_t id) {
    struct iso_task *task;
    list_for_each_entry(task, &run->tasks, link)
        if (task->thread.id == id && task->variant->core.index == variant)
            return task;
    return NULL;
}

struct iso_task *task_create(struct variant *variant) {
    struct iso_task *task = __vmalloc(sizeof *task, GFP_KERNEL_ACCOUNT | __GFP_ZERO | __GFP_NOWARN);
    if (!task)
        return NULL;
    task->memory = task_memory;
    kref_init(&task->references);
    task->ending.func = task_serve_end;
    task->run = variant->run;
    kref_get(&task->run->references);
    task->variant = variant;
    task->is_leader = variant->core.index == ISO_LEADER;
    INIT_LIST_HEAD(&task->sleeper);
    timer_setup(&task->alarm, task_ring_alarm, 0);
    task->thread.task = task;
    task->thread.memory = &task->memory;
    return task;
}

void task_mark(struct iso_task *task, struct task_struct *self) {
    struct run *run = task->run;
    kref_get(&task->references);
    task->self = get_task_struct(self);
    task->thread.tid = task_pid_vnr(self);
    spin_lock(&marks_lock);
    hash_add_rcu(marks, &task->mark, (unsigned long)self);
    spin_unlock(&marks_lock);

    spin_lock(&run->lock);
    list_add(&task->link, &run->tasks);
    run->task_count++;
    if (run_has_killed(run, task))
        task_terminate(task);
    spin_unlock(&run->lock);
}

static struct process *create_process(struct iso_task *task) {
    struct process *process = kzalloc(sizeof *process, GFP_KERNEL_ACCOUNT);
    if (!process)
        return NULL;
    process->pid = get_task_pid(task->self ? task->self : current, PIDTYPE_TGID);
    process->core.variant = &task->variant->core;
    process->core.pid = pid_vnr(process->pid);
    process->core.is_child = task->parent != NULL;
    return process;
}

bool task_settle_in(struct iso_task *task, struct process *process) {
    process = process ? process : create_process(task);
    if (!process)
        return false;
    spin_lock(&task->run->lock);
    if (process->task_count++ == 0)
        list_add(&process->link, &task->run->processes);
    task->thread.process = &process->core;
    task->process = process;
    spin_unlock(&task->run->lock);
    return true;
}

void task_unmark(struct iso_task *task) {
    struct run *run = task->run;
    spin_lock(&marks_lock);
    hash_del_rcu(&task->mark);
    spin_unlock(&marks_lock);

    spin_lock(&run->lock);
    list_del(&task->link);
    bool was_last = --run->task_count == 0;
    spin_unlock(&run->lock);
    if (was_last)
        run_note_empty(run);
    task_put(task);
}

static void leave_process(struct run *run, struct process *process) {
    spin_lock(&run->lock);
    bool was_last = --process->task_count == 0;
    if (was_last)
        list_del(&process->link);
    spin_unlock(&run->lock);
    if (!was_last)
        return;
    iso_process_free(&process->core);
    put_pid(process->pid);
    kfree_rcu(process, rcu);
}

static void destroy(struct kref *references) {
    struct iso_task *task = container_of(references, struct iso_task, references);
    struct run *run = task->run;
    del_timer_sync(&task->alarm);
    if (task->process)
        leave_process(run, task->process);
    if (task->self)
        put_task_struct(task->self);
    kvfree(task->exec);
    kvfree_rcu(task, rcu);
    run_put(run);
}

void task_put(struct iso_task *task) {
    kref_put(&task->references, destroy);
}

void task_terminate(struct iso_task *task) {
    send_sig(SIGKILL, task->self, true);
}

bool task_is_alive(struct iso_task *task) {
    return !__fatal_signal_pending(task->self) && !(task->self->flags & PF_EXITING);
}

void task_set_suspended(struct iso_task *task, bool is_suspended) {
    if (is_suspended == task->is_suspended)
        return;
    task->is_suspended = is_suspended;
    atomic_add(is_suspended ? 1 : -1, &task->run->suspended);
    partners_stir(task->run);
}

bool task_is_foreign(struct iso_task *task, struct pid *pid) {
    struct task_struct *named = pid_task(pid, PIDTYPE_PID), *thread;
    if (!named)
        return false;
    // The first thread of a process may have ended before the others.
    for_each_thread(named, thread) {
        const struct iso_task *other = task_find(thread);
        if (other)
            return other->variant != task->variant;
    }
    return task_tgid(named) == task->run->launcher;
}

// Followers have a session of their own, so a variant can name their group but never join it.
static bool holds_others(struct iso_task *task, struct pid *group) {
    struct task_struct *member;
    do_each_pid_task(group, PIDTYPE_PGID, member) {
        if (task_is_foreign(task, task_pid(member)))
            return true;
    }
    while_each_pid_task(group, PIDTYPE_PGID, member);
    return false;
}

bool task_is_off_limits(struct iso_task *task, int pid) {
    if (pid == -1 || pid == INT_MIN)
        return true;
    rcu_read_lock();
    bool is_off_limits = pid > 0 ? task_is_foreign(task, find_vpid(pid))
                                 : holds_others(task, pid ? find_vpid(-pid) : task_pgrp(current));
    rcu_read_unlock();
    return is_off_limits;
}
