// The life of one task: its launch, its start, its calls and its end.
#include <asm/syscall.h>
#include <linux/sched/task_stack.h>

#include "arch.h"
#include "run.h"
#include "wire.h"

enum {
    SIGNAL_BITS = 0x7f, // of an exit code, which has the status above its lowest byte
    STATUS_SHIFT = 8,
};

static void be_done(struct iso_task *task) {
    task->is_done = true;
    task_unlink(task);
    run_note_done(task->run, task);
}

// False if the time passed first.
static bool await_death(struct iso_task *task, uint64_t limit_ms) {
    for (uint64_t waited_ms = 0; task_is_alive(task) && (!limit_ms || waited_ms < limit_ms);)
        waited_ms += task_sleep(task, ISO_SLICE_MS) ? 0 : ISO_SLICE_MS;
    return !task_is_alive(task);
}

// The run is stopping, and this task must make no further progress.
static void stay(struct iso_task *task) {
    if (!task->is_done)
        be_done(task);
    await_death(task, 0);
}

static bool is_held(const struct iso_task *task) {
    return !task->may_start && !task->is_unwanted && !READ_ONCE(task->run->is_aborted);
}

void task_await_start(struct iso_task *task) {
    task_enter(task);
    task_arrive(task);
    while (is_held(task) && task_is_alive(task))
        task_sleep(task, ISO_SLICE_MS);
    if (!task->may_start && task_is_alive(task))
        stay(task);
    task_leave(task);
}

// The launcher's own calls run as they are, until one has replaced its program.
static void launch(struct iso_task *task) {
    uint64_t program = current->self_exec_id;
    task->result = arch_invoke(task, task->call.number, task->call.words);
    if (current->self_exec_id == program || task->result != 0)
        return;
    task_enter(task);
    const char *problem = task_prepare_image(task);
    bool is_heard = question_tell(task, CONTROL_ASK_LAUNCHED, problem ? problem : "");
    task->is_launching = !is_heard || problem;
    task_leave(task);
    if (task->is_launching)
        task_terminate(task);
    else
        task_await_start(task);
}

// Natively the task would not have lived to make this call, so it must not take effect.
static bool dies_before_call(struct iso_task *task) {
    struct iso_signal signal = task_take_fatal_signal(task);
    if (!signal.number)
        return false;
    iso_thread_signal(&task->thread, &signal);
    task_postpone(task, &signal);
    return true;
}

static bool has_unread_frames(struct iso_task *task) {
    struct iso_link *link = task->thread.links[ISO_LEADER];
    return link && (task->thread.frame.is_held || link->has_data(link));
}

static void tidy_up(struct iso_task *task) {
    if (task->child)
        task_part_with_child(task);
    if (task->mapped)
        task_forget_mapping(task);
}

static void monitor(struct iso_task *task) {
    task_enter(task);
    enum iso_outcome outcome = ISO_GOES_ON;
    task->sequence = task->thread.sequence;
    task->delivered = 0;
    if (!task->may_start || task->is_done)
        outcome = ISO_HALTED;
    else if (!dies_before_call(task))
        outcome = iso_thread_call(&task->thread, &task->call);
    if (outcome == ISO_ABANDONED && !await_death(task, task->variant->core.lag_ms)) {
        iso_thread_outlived(&task->thread);
        outcome = ISO_HALTED;
    }
    if (outcome == ISO_HALTED) {
        task->is_released = false;
        stay(task);
    }
    // One of them may be a signal, and a signal that is due may be blocked until this call.
    if (has_unread_frames(task) || task->due)
        task_poke_soon(task);
    task_leave(task);
    tidy_up(task);
}

bool task_serve_call(struct iso_task *task) {
    struct pt_regs *registers = current_pt_regs();
    unsigned long words[ISO_MAX_WORDS];
    syscall_get_arguments(current, registers, words);
    memcpy(task->call.words, words, sizeof words);
    task->call.audit_arch = arch_is_emulated() ? 0 : (uint32_t)syscall_get_arch(current);
    task->call.number = (uint32_t)syscall_get_nr(current, registers);
    task->is_released = false;
    task->result = -EINTR; // only a task that is dying gets no other
    (task->is_launching ? launch : monitor)(task);
    if (!task->is_released)
        syscall_set_return_value(current, registers, 0, task->result);
    return task->is_released;
}

// The kernel ends a process that nobody traces as soon as it is sent a fatal signal, unless that
// would dump core.
static struct iso_end end_of(const struct iso_task *task) {
    int signal = current->exit_code & SIGNAL_BITS;
    if (!signal)
        return (struct iso_end){.code = (uint8_t)(current->exit_code >> STATUS_SHIFT)};
    return (struct iso_end){.by_signal = true,
                            .was_delivered = signal <= _NSIG && (task->delivered & sigmask(signal)),
                            .was_imposed = signal != SIGKILL && !sig_kernel_coredump(signal),
                            .code = signal};
}

void task_serve_end(struct callback_head *ending) {
    struct iso_task *task = container_of(ending, struct iso_task, ending);
    task_set_suspended(task, false);
    tidy_up(task); // it may have died inside a call
    task_enter(task);
    task->has_noticed_death = true;
    task->has_ended = true;
    task_arrive(task);
    while (is_held(task) && !task->is_launching)
        task_sleep(task, ISO_SLICE_MS);
    if (task->may_start && !task->is_done && !run_has_killed(task->run, task))
        iso_thread_end(&task->thread, end_of(task));
    if (!task->is_done)
        be_done(task);
    task_leave(task);
    task_unmark(task);
}
