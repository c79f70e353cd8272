// One traced thread of a variant, as the monitor thread that traces it knows it.
#ifndef ISOCALL_TASK_H
#define ISOCALL_TASK_H

#include <signal.h>
#include <sys/types.h>
#include <time.h>

#include "arch.h"
#include "engine.h"

// What all the tasks of a run have in common.
struct shared_facts {
    struct timespec start;
    unsigned count;
    pid_t pids[ISO_MAX_VARIANTS];
};

struct iso_task {
    struct iso_memory memory; // first, so that its functions can find the task
    const struct shared_facts *run;
    const struct iso_abi *abi;
    const char *root;
    bool is_leader;
    pid_t pid;
    int memory_file; // /proc/PID/mem

    bool has_ended;
    struct iso_end end;

    // The call that the task is stopped in.
    struct iso_registers call;
    struct arch_registers registers;
    bool has_returned, are_registers_stale;

    // Signals reach the program only as a matched call returns; see signals.c.
    struct iso_signal expected;
    bool is_expected_raised;
    uint64_t held, raised; // a bit for each signal
    struct iso_signal held_details[NSIG];
};

enum stop {
    STOP_ENDED,
    STOP_CALL,    // the filter has handed over a call
    STOP_SYSCALL, // the entry or the return of a call that is being stepped through
    STOP_EXEC,
};

// stops.c
enum stop task_wait(struct iso_task *task, bool is_stepping);
enum stop task_resume(struct iso_task *task, bool is_stepping);
// Waits until the running task makes a call, and fills in task->call. False if it ends instead.
bool task_next_call(struct iso_task *task);
void task_release(struct iso_task *task);
bool task_is_alive(struct iso_task *task);

// calls.c
bool task_execute(struct iso_task *task, const uint64_t *words, uint64_t *returned);
void task_finish(struct iso_task *task, int64_t result, const struct iso_signal *signal);
void task_wait_under_mask(struct iso_task *task, uint64_t mask, const struct iso_signal *signal);
// Makes a syscall of the monitor's own in a task whose call has returned.
int task_inject(struct iso_task *task, enum iso_service service, int first, int second, int third);

// memory.c
bool task_open_memory(struct iso_task *task);
uint64_t task_lend(struct iso_task *task, const void *data, size_t size);

// signals.c
// At a signal's stop: returns the signal that the task may have now, or 0.
int task_filter_signal(struct iso_task *task, int number, bool is_stepping);
void task_raise_held_signals(struct iso_task *task);
struct iso_signal task_pending_signal(struct iso_task *task);
void task_expect_signal(struct iso_task *task, const struct iso_signal *signal);
void task_terminate(struct iso_task *task);

// files.c
bool task_find_private(struct iso_task *task, bool from_root, char path[ISO_PATH_MAX], int *error);
int task_private_base(struct iso_task *task);
int task_move_descriptor(struct iso_task *task, int descriptor, int minimum);
uint64_t task_descriptor_class(struct iso_task *task, int descriptor);
bool task_is_off_limits(struct iso_task *task, int pid);
bool task_close_side_door(struct iso_task *task, int descriptor);

#endif
