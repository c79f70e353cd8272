// The traced threads and processes of the variants.
#ifndef ISOCALL_TASK_H
#define ISOCALL_TASK_H

#include <limits.h>
#include <signal.h>
#include <sys/queue.h>
#include <sys/types.h>

#include "arch.h"
#include "engine.h"
#include "fiber.h"
#include "inprocess.h"
#include "notices.h"
#include "placement.h"
#include "proxy.h"
#include "transcript.h"

struct executable_details;
struct iso_stack;
struct run;

struct variant {
    struct iso_variant core;
    struct run *run;
    struct variant_notices notices;
};

struct held_signal {
    struct iso_signal signal;
    pid_t target; // a thread, or 0 for any
};

struct direct_signal { // the last of its number that did not come through the monitor
    pid_t sender;
    uint64_t until_ms; // the monitor's own copy of it may still arrive
};

struct preload { // a follower's descriptors, which its loader has yet to read; see preload.c
    bool is_due;
    int list, library;
};

struct process {
    struct iso_process core;
    struct variant *variant;
    unsigned task_count;
    char program[PATH_MAX]; // the one that it runs now, without its loader
    struct inprocess_process inprocess;
    struct preload preload;

    // In the leader; see signals.c.
    struct held_signal *held;
    size_t held_count;
    uint64_t held_until_ms;
    struct iso_signal forwarded[NSIG];
    struct direct_signal direct[NSIG];
};

struct iso_task {
    struct iso_memory memory; // first, so that its functions can find the task
    LIST_ENTRY(iso_task) link;
    struct run *run;
    struct process *process;
    const struct iso_abi *abi;
    struct fiber *fiber;     // NULL once it has ended
    struct iso_task *parent; // while that waits for its first stop
    bool is_leader, may_start;
    pid_t pid;
    bool is_linked[ISO_MAX_VARIANTS]; // in the leader: that follower has taken its end

    int status; // of a stop that its fiber has yet to look at, or 0
    bool has_ended, is_suspended;
    bool is_running; // its program, as far as the monitor has heard
    bool is_done;    // the engine has nothing more to say about it
    bool is_waiting; // for other threads of its variant
    struct iso_end end;
    struct task_placement placement;
    struct inprocess_task inprocess;
    struct task_proxy proxy;

    // The call that the task is in.
    struct task_notice notice;
    struct iso_registers call;
    struct arch_registers registers;
    bool is_executing, has_returned, are_registers_stale;
    bool is_rewinding; // until its next stop; it should resume as `rewound` says
    struct arch_registers rewound;
    bool is_cloning;         // it is stopped before the return of a clone that has made a child
    bool was_interrupted;    // by a stop that the program must not notice
    struct exec_build *exec; // the one that has been prepared

    // Signals reach the program only when the engine says so; see signals.c. A bit for each.
    uint64_t expected, raised, unraised;
    struct iso_signal details[NSIG]; // of those that are expected or raised
    int last_delivered;
    uint64_t undisturbed_until_ms;

    struct iso_thread thread;
    struct transcript transcript; // while a leader's notice is open
};

enum stop {
    STOP_ENDED,
    STOP_CALL,    // the filter has handed over a call, as a stop or as a notice
    STOP_SYSCALL, // the entry or the return of a call that is being stepped through
    STOP_EXEC,
    STOP_CLONE,
    STOP_PAUSED, // between calls: newly created, interrupted or continued
};

// tasks.c
// With a new process unless one is given. Its fiber runs `serve`. NULL without memory.
struct iso_task *task_create(struct variant *variant, struct process *process, pid_t pid,
                             void (*serve)(void *));
void task_destroy(struct iso_task *task);
struct iso_task *task_find(const struct run *run, pid_t pid);
// The task of a variant that has this id.
struct iso_task *task_twin(const struct run *run, unsigned variant, uint32_t id);
struct iso_thread *task_adopt_child(struct iso_task *task, int pid, bool is_thread);
bool task_link(struct iso_task *task);
void task_start(struct iso_task *task);
void task_unlink(struct iso_task *task);
bool task_is_off_limits(struct iso_task *task, int pid);

// serve.c
// Sees a task through from its first instruction to its end.
void task_serve(void *argument); // the task

// stops.c
void task_take_status(struct iso_task *task, int status);
// The stop that has come, if it is one for the caller. Others are dealt with, and resumed.
bool task_next_stop(struct iso_task *task, bool is_stepping, enum stop *stop);
enum stop task_wait(struct iso_task *task, bool is_stepping);
enum stop task_resume(struct iso_task *task, bool is_stepping);
bool task_read_call(struct iso_task *task);
void task_release(struct iso_task *task);
bool task_is_alive(struct iso_task *task);
void task_terminate(struct iso_task *task);

// calls.c
bool task_execute(struct iso_task *task, const uint64_t *words, uint64_t *returned);
void task_finish(struct iso_task *task, int64_t result, const struct iso_signal *signal);
void task_postpone(struct iso_task *task, const struct iso_signal *signal);
void task_wait_under_mask(struct iso_task *task, uint64_t mask, const struct iso_signal *signal);
// Makes a syscall of the monitor's own, in place of the task's call or after it.
int64_t task_inject(struct iso_task *task, uint32_t number, const uint64_t *words);
#define TASK_SERVICE(task, service, ...)                                                           \
    task_inject(task, (task)->abi->services[ISO_SERVICE_##service],                                \
                (uint64_t[ISO_MAX_WORDS]){__VA_ARGS__})

// memory.c
extern const struct iso_memory task_memory;
uint64_t task_lend(struct iso_task *task, const void *data, size_t size);

// signals.c
// At a signal's stop: returns the signal that the task may have now, or 0.
int task_filter_signal(struct iso_task *task, int number, bool is_stepping);
void task_raise_held_signals(struct iso_task *task);
struct iso_signal task_pending_signal(struct iso_task *task);
// The signal reaches the task when it is next released.
void task_expect_signal(struct iso_task *task, const struct iso_signal *signal);
void task_raise_expected_signals(struct iso_task *task);
// When a held signal stops waiting for a call; FIBER_NEVER if none is this task's to take.
uint64_t task_signal_deadline(const struct iso_task *task);
struct iso_signal task_take_held_signal(struct iso_task *task);
// A held signal that will end the process, if there is one.
struct iso_signal task_take_fatal_signal(struct iso_task *task);
void process_forward_signal(struct process *process, const siginfo_t *info);

// files.c
bool task_find_private(struct iso_task *task, bool from_root, char path[ISO_PATH_MAX], int *error);
bool task_find_program(struct iso_task *task, char path[ISO_PATH_MAX]);
uint64_t task_descriptor_limit(struct iso_task *task);
uint64_t task_descriptor_class(struct iso_task *task, int descriptor);
bool task_close_side_door(struct iso_task *task, int descriptor);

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

// exec.c
int task_plan_exec(struct iso_task *task, const struct iso_exec *request, struct iso_plan *plan);
int task_prepare_exec(struct iso_task *task, const struct iso_exec *request, struct iso_plan plan);
int task_run_exec(struct iso_task *task, const struct iso_exec *request, const char **unloaded);

// image.c
// At the stop after an exec. Returns NULL, or why the program must not run.
const char *task_prepare_image(struct iso_task *task);
// After that. A word that is NULL stands for the argument that is replaced.
bool task_replace_first_argument(struct iso_task *task, const char *const *words, size_t count);
// Between these two, TASK_SERVICE works although the program has made no call yet.
struct covered_code {
    long code;
    size_t size;
};
bool task_begin_services(struct iso_task *task, struct covered_code *covered);
bool task_end_services(struct iso_task *task, struct covered_code covered);

// vdso.c
bool task_disable_vdso(struct iso_task *task, const struct iso_stack *stack);

// diversify.c
// After image.c. Returns NULL, or why the program must not run.
const char *task_diversify(struct iso_task *task, const char *program);

// preload.c
bool task_preload_allocator(struct iso_task *task, const char *program,
                            const struct executable_details *details);
// True if a private path stands for one of those files; `path` then names that.
bool task_find_preload(struct iso_task *task, char path[ISO_PATH_MAX]);

#endif
