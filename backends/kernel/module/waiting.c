// How a task waits in the engine, and how others get its attention.
#include "run.h"

enum {
    // A follower that runs its program looks this soon at what the leader has sent meanwhile.
    POKE_MS = 20,
};

void task_enter(struct iso_task *task) {
    mutex_lock(&task->variant->lock);
}

void task_leave(struct iso_task *task) {
    mutex_unlock(&task->variant->lock);
}

// False if the time passed first.
static bool sleep(struct iso_task *task, unsigned ms) {
    unsigned state = TASK_IDLE | TASK_FREEZABLE | (task->has_noticed_death ? 0 : TASK_WAKEKILL);
    bool has_time = true;
    WRITE_ONCE(task->is_sleeping, true);
    set_current_state(state);
    if (!READ_ONCE(task->is_woken))
        has_time = schedule_timeout((long)msecs_to_jiffies(ms)) > 0;
    __set_current_state(TASK_RUNNING);
    WRITE_ONCE(task->is_sleeping, false);
    return has_time;
}

// The engine has its last words to say for a task that has died, so that ends only one wait.
bool task_await_twin(struct iso_task *task, const struct task_struct *twin, unsigned ms) {
    links_wake_followers(task->variant);
    task_leave(task);
    bool has_time = (twin && task_spin(task, twin)) || sleep(task, ms);
    bool is_woken = xchg(&task->is_woken, false) || has_time;
    task_enter(task);
    if (task->has_noticed_death || !fatal_signal_pending(current))
        return is_woken;
    task->has_noticed_death = true;
    return false;
}

bool task_sleep(struct iso_task *task, unsigned ms) {
    return task_await_twin(task, NULL, ms);
}

// The caller keeps the task from being destroyed.
void task_wake(struct iso_task *task) {
    xchg(&task->is_woken, true);
    if (READ_ONCE(task->is_sleeping))
        wake_up_process(task->self);
    else if (!task->is_leader)
        task_poke_soon(task);
}

bool task_sleep_with_others(struct iso_task *task, unsigned ms) {
    list_add_tail(&task->sleeper, &task->variant->sleepers);
    bool is_woken = task_sleep(task, ms);
    list_del(&task->sleeper);
    return is_woken;
}

void task_wake_others(struct iso_task *task) {
    struct iso_task *other;
    list_for_each_entry(other, &task->variant->sleepers, sleeper)
        task_wake(other);
}

void task_poke(struct iso_task *task) {
    set_tsk_thread_flag(task->self, TIF_NOTIFY_SIGNAL);
    if (task->self != current && !wake_up_process(task->self))
        kick_process(task->self);
}

void task_wind_alarm(struct iso_task *task) {
    mod_timer(&task->alarm, jiffies + msecs_to_jiffies(POKE_MS));
}

void task_poke_soon(struct iso_task *task) {
    if (!timer_pending(&task->alarm))
        task_wind_alarm(task);
}

void task_ring_alarm(struct timer_list *alarm) {
    task_poke(container_of(alarm, struct iso_task, alarm));
}
