// A new task is marked before it can run, and held before its first instruction until the engine
// has given it twins.
#include <linux/sched/task.h>

#include "run.h"
#include "wire.h"

void task_take_child(struct iso_task *parent, struct task_struct *self) {
    struct iso_task *child = parent->child;
    if (!child || child->self) { // the engine has not agreed to it
        send_sig(SIGKILL, self, true);
        return;
    }
    child->parent = parent;
    task_mark(child, self);
    WRITE_ONCE(parent->run->has_children, true);
    set_tsk_thread_flag(self, TIF_NOTIFY_SIGNAL);
}

// A vfork returns only after the child has run, and that must first be adopted. So the child lets
// the call return now, and the parent waits for it afterwards.
static void defer_vfork(struct iso_task *parent) {
    task_lock(current);
    struct completion *vfork = current->vfork_done;
    if (vfork) {
        init_completion(&parent->vfork);
        parent->awaits_vfork = true;
        current->vfork_done = &parent->vfork;
        complete(vfork);
    }
    task_unlock(current);
}

void task_arrive(struct iso_task *task) {
    if (task->has_arrived)
        return;
    task->has_arrived = true;
    if (task->parent) {
        defer_vfork(task->parent);
        task_wake(task->parent);
    }
}

struct iso_thread *task_adopt_child(struct iso_task *task, int pid, bool is_thread) {
    (void)pid;
    struct iso_task *child = task->child;
    if (!child || !child->self || !task_settle_in(child, is_thread ? task->process : NULL))
        return NULL;
    if (!is_thread)
        strscpy(child->process->program, task->process->program, ISO_PATH_MAX);
    // The kernel writes the child's own id before that, and the engine the leader's after it.
    while (!child->has_arrived && task_is_alive(task))
        task_sleep(task, ISO_SLICE_MS);
    return &child->thread;
}

void task_start(struct iso_task *task) {
    task->may_start = true;
    task_wake(task);
}

static void await_vfork(struct iso_task *task, struct task_struct *child) {
    wait_for_completion_state(&task->vfork, TASK_KILLABLE | TASK_FREEZABLE);
    task_lock(child);
    child->vfork_done = NULL;
    task_unlock(child);
    task->awaits_vfork = false;
}

void task_part_with_child(struct iso_task *task) {
    struct iso_task *child = task->child;
    task_enter(task);
    child->parent = NULL;
    if (child->self && !child->may_start) {
        child->is_unwanted = true;
        task_wake(child);
    }
    task_leave(task);
    if (task->awaits_vfork)
        await_vfork(task, child->self);
    task->child = NULL;
    task_put(child);
}
