// What a backend supplies to the monitor's command line: one attempt at a run.
#ifndef ISOCALL_RUNNER_H
#define ISOCALL_RUNNER_H

#include "lineup.h"
#include "testimony.h"

struct traffic { // between this monitor and all its partners
    uint64_t sent_bytes, received_bytes, batches;
};

struct outcome {
    bool is_aborted; // by a divergence
    bool has_children, was_asked_to_end;
    struct iso_end end;       // of the leader's first process
    struct iso_counts counts; // the leader's
    uint32_t culprit;         // the thread in which the run was stopped
    struct iso_testimony testimonies[ISO_MAX_VARIANTS];

    const char *loss; // why a partner was lost, or NULL
    unsigned lost_variant;
    struct traffic traffic;
};

struct runner {
    // Starts every local variant, holds it before its first instruction, and sets the leader's pid
    // if the leader is one of them. Exits with a message if that fails.
    void *(*launch)(struct lineup *);
    // By now every seat has its ABI, and its partner if it needs one. Lets the variants run until
    // all their processes have ended or were stopped, fills in a zeroed outcome, and frees the run.
    void (*finish)(void *run, struct outcome *);
    // Exits with a message if it cannot serve these options on this machine. May be NULL.
    void (*check)(const struct lineup *);
};

extern const struct runner ptrace_runner, inprocess_runner, kernel_runner;

#endif
