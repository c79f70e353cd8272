// A run: one monitor thread for each variant, and the links between them.
#ifndef ISOCALL_RUN_H
#define ISOCALL_RUN_H

#include <pthread.h>
#include <stdatomic.h>

#include "local.h"
#include "program.h"
#include "task.h"

struct monitor {
    struct run *run;
    struct program program;
    struct iso_variant variant;
    struct iso_process process;
    struct iso_thread thread;
    struct iso_task task;
    struct local_pair *pair; // a follower's link to the leader
    pthread_t tracer;
    int pidfd;
    _Atomic bool was_killed; // by the run, so its end says nothing about the program
    bool has_ended_alike;
};

struct run {
    struct iso_abort abort; // first, so that its function can find the run
    const struct options *options;
    const struct iso_policy *policy;
    struct shared_facts facts;
    struct monitor *monitors;

    pthread_barrier_t launched, released;
    pthread_mutex_t lock;
    pthread_cond_t changed;
    unsigned running;
    bool is_aborted;
};

// Finds the programs; exits with a message if one cannot run.
void run_create(struct run *run, const struct options *options, const struct iso_policy *policy);
// Starts every variant, and holds it before its first instruction.
void run_launch(struct run *run);
// Lets them run, and returns once all have ended or were stopped.
void run_to_end(struct run *run);
void run_destroy(struct run *run);

#endif
