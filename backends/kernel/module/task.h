// The marked threads and processes of the variants. Each runs the engine in its own context.
#ifndef ISOCALL_KERNEL_TASK_H
#define ISOCALL_KERNEL_TASK_H

#include <linux/completion.h>
#include <linux/kref.h>
#include <linux/ptrace.h>
#include <linux/sched/signal.h>
#include <linux/timer.h>

#include "control.h"

struct run;
struct variant;

struct direct_signal { // the last of its number that a process has sent with kill(2)
    pid_t sender;
    unsigned long until; // the launcher's own copy of it may still arrive
};

struct process {
    struct iso_process core;
    struct list_head link; // in the run
    struct rcu_head rcu;
    struct pid *pid;
    unsigned task_count;
    bool is_offering; // a thread holds a signal that another may take
    struct direct_signal direct[_NSIG];
    char program[ISO_PATH_MAX]; // the one that it runs now, without its loader
};

struct spinning {
    unsigned skips;   // waits that go straight to sleep
    unsigned penalty; // how many will, if the next spin is in vain
};

struct iso_task {
    struct iso_memory memory; // first, so that its functions can find the task
    struct hlist_node mark;
    struct list_head link; // in the run
    struct kref references;
    struct rcu_head rcu;
    struct callback_head ending;

    struct task_struct *self;
    struct run *run;
    struct variant *variant;
    struct process *process; // NULL until its parent has adopted it
    bool is_leader;

    bool is_passing;   // its next entry into a hooked function is the module's own
    bool is_probing;   // it calls get_signal only to learn whether the hook is called
    bool is_launching; // it still runs the launcher's code
    bool has_arrived;  // before its first instruction
    bool may_start, is_unwanted;
    bool is_suspended, has_ended;
    bool is_done;       // the engine has nothing more to say about it
    bool has_testified; // and the run has taken note of that, under its lock

    // See waiting.c and spinning.c.
    int is_woken;
    bool is_sleeping, has_noticed_death;
    struct list_head sleeper; // in its variant, while it waits for other threads
    struct timer_list alarm;
    struct spinning spinning;

    // The call that it is in.
    struct iso_registers call;
    uint64_t sequence; // the thread's, before the call
    bool is_released, is_executing;
    int64_t result;
    struct file *mapped;       // the one that is to be mapped
    struct control_note *exec; // the one that has been prepared

    // See children.c.
    struct iso_task *child, *parent;
    struct completion vfork;
    bool awaits_vfork;

    // See signals.c. The masks have a bit for each signal.
    struct iso_signal taken;
    unsigned long hold_until;
    uint64_t due, delivered;
    struct iso_signal details[_NSIG]; // of those that are due

    struct iso_thread thread;
};

// tasks.c
// NULL without memory. It is nobody's until it is marked.
struct iso_task *task_create(struct variant *variant);
// Cannot sleep. From now on the kernel's task holds a reference, until it has ended.
void task_mark(struct iso_task *task, struct task_struct *self);
// With a new process unless one is given. False without memory.
bool task_settle_in(struct iso_task *task, struct process *process);
// Under the run's lock: the task of a variant that has this id; the newest, as ids are reused.
struct iso_task *task_twin(const struct run *run, unsigned variant, uint32_t id);
void task_unmark(struct iso_task *task);
void task_put(struct iso_task *task);
// The mark of one of the kernel's tasks, or NULL. Under rcu_read_lock, unless it is the current
// one.
struct iso_task *task_find(const struct task_struct *self);
void task_terminate(struct iso_task *task);
bool task_is_alive(struct iso_task *task);
void task_set_suspended(struct iso_task *task, bool is_suspended);
bool task_is_off_limits(struct iso_task *task, int pid);
// Under rcu_read_lock: whether a pid is the launcher's, or another variant's.
bool task_is_foreign(struct iso_task *task, struct pid *pid);

// serve.c
// True if the kernel is to run the call. Otherwise it has its result.
bool task_serve_call(struct iso_task *task);
void task_await_start(struct iso_task *task);
void task_serve_end(struct callback_head *ending);

// waiting.c
// The engine's code runs between these, in one task of a variant at a time.
void task_enter(struct iso_task *task);
void task_leave(struct iso_task *task);
// In the engine. Returns after task_wake or sooner; false if the time passed, or it has just died.
bool task_sleep(struct iso_task *task, unsigned ms);
// As task_sleep, but it may spin first, unless `twin` is NULL.
bool task_await_twin(struct iso_task *task, const struct task_struct *twin, unsigned ms);
void task_wake(struct iso_task *task);
bool task_sleep_with_others(struct iso_task *task, unsigned ms);
void task_wake_others(struct iso_task *task);
// Sends it through signals.c before it next runs its program: at once, or soon.
void task_poke(struct iso_task *task);
void task_poke_soon(struct iso_task *task);
// As task_poke_soon, but it puts off an earlier poke.
void task_wind_alarm(struct iso_task *task);
void task_ring_alarm(struct timer_list *alarm);

// spinning.c
// Outside the engine. True if the task has been woken; otherwise it is to sleep.
bool task_spin(struct iso_task *task, const struct task_struct *twin);

// calls.c
void task_release(struct iso_task *task);
bool task_execute(struct iso_task *task, const uint64_t *words, uint64_t *returned);
void task_finish(struct iso_task *task, int64_t result, const struct iso_signal *signal);
void task_postpone(struct iso_task *task, const struct iso_signal *signal);
void task_wait_under_mask(struct iso_task *task, uint64_t mask, const struct iso_signal *signal);
int64_t task_inject(struct iso_task *task, uint32_t number, const uint64_t *words);
// Makes a syscall of the module's own.
#define TASK_SERVICE(task, service, ...)                                                           \
    task_inject(task, (task)->variant->core.abi->services[ISO_SERVICE_##service],                  \
                (uint64_t[ISO_MAX_WORDS]){__VA_ARGS__})

// children.c
// Cannot sleep.
void task_take_child(struct iso_task *parent, struct task_struct *self);
// In the child.
void task_arrive(struct iso_task *task);
struct iso_thread *task_adopt_child(struct iso_task *task, int pid, bool is_thread);
void task_start(struct iso_task *task);
// Outside the engine, after a call that was to make one.
void task_part_with_child(struct iso_task *task);

// links.c
bool task_link(struct iso_task *task);
void task_unlink(struct iso_task *task);

// memory.c
extern const struct iso_memory task_memory;
uint64_t task_lend(struct iso_task *task, const void *data, size_t size);

// signals.c; the first two are for outside the engine.
// In place of the kernel's get_signal.
bool task_get_signal(struct iso_task *task, struct ksignal *signal);
// Deals with all that the program would not notice, so that a call can run.
void task_clear_signals(struct iso_task *task, bool may_interrupt);
// Takes the signal that the return of a matched call will deliver. False if there is none.
bool task_take_signal(struct iso_task *task);
struct iso_signal task_pending_signal(struct iso_task *task);
// One that will end the process, if there is one.
struct iso_signal task_take_fatal_signal(struct iso_task *task);
void task_expect_signal(struct iso_task *task, const struct iso_signal *signal);
// For the current task and its descendants: no signal from outside ends it, but SIGKILL.
void task_shield_from_signals(void);
kernel_siginfo_t signal_to_info(const struct iso_signal *signal);

// files.c
bool file_suits_kernel_read(const struct file *file);
bool files_look_up(void);
uint64_t task_descriptor_limit(struct iso_task *task);
uint64_t task_descriptor_class(struct iso_task *task, int descriptor);
uint64_t task_file_position(struct iso_task *task, int descriptor);
bool task_close_side_door(struct iso_task *task, int descriptor);

// paths.c
bool task_find_private(struct iso_task *task, bool from_root, char path[ISO_PATH_MAX], int *error);
bool task_find_program(struct iso_task *task, char path[ISO_PATH_MAX]);

// mapping.c
int task_plan_mapping(struct iso_task *task, int descriptor, bool is_shared, struct iso_plan *plan,
                      uint64_t *file_size);
int task_open_planned(struct iso_task *task, struct iso_plan plan);
bool task_read_mapped(struct iso_task *task, int descriptor, uint64_t offset, void *to,
                      size_t size);
int task_create_copy(struct iso_task *task, uint64_t size);
bool task_write_copy(struct iso_task *task, int copy, uint64_t offset, const void *from,
                     size_t size);
int task_seal_copy(struct iso_task *task, int copy, bool is_whole);
void task_forget_mapping(struct iso_task *task);

// exec.c
int task_plan_exec(struct iso_task *task, const struct iso_exec *request, struct iso_plan *plan);
int task_prepare_exec(struct iso_task *task, const struct iso_exec *request, struct iso_plan plan);
int task_run_exec(struct iso_task *task, const struct iso_exec *request, const char **unloaded);
// After an exec. Returns NULL, or why the program must not run.
const char *task_prepare_image(struct iso_task *task);

// services.c
extern const struct iso_backend kernel_backend;
// The backend's `resize`.
void *kernel_resize(void *memory, size_t size);

#endif
