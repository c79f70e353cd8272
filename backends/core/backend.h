// What a backend supplies to the engine: one thread of one variant, stopped at a call.
//
// The engine blocks in these functions, so each thread of a variant needs a context of its own:
// a monitor thread under ptrace, or the variant's own thread in-process and in the kernel.
#ifndef ISOCALL_BACKEND_H
#define ISOCALL_BACKEND_H

#include "isocall.h"

struct iso_task; // the backend's

struct iso_signal {
    int32_t number; // 0 for none
    int32_t code, sender, sender_uid;
};

// Numbers, errnos and signals are the variant's native ones.
struct iso_backend {
    // Ending the call, in one of three ways.
    // Lets it run unobserved.
    void (*release)(struct iso_task *);
    // Runs it, with other words unless they are NULL. False if the task ended instead.
    bool (*execute)(struct iso_task *, const uint64_t *words, uint64_t *returned);
    // Sets its result, skipping it unless it was executed, and delivers a signal as it returns.
    void (*finish)(struct iso_task *, int64_t result, const struct iso_signal *);

    // Before `finish`, in a call that is skipped: has the variant take the signal under the mask
    // at this address, as it would if the signal had interrupted the call itself.
    void (*wait_under_mask)(struct iso_task *, uint64_t mask, const struct iso_signal *);

    // After `execute`, the signal that the call's return will deliver.
    struct iso_signal (*pending_signal)(struct iso_task *);
    void (*terminate)(struct iso_task *); // with SIGKILL
    bool (*is_alive)(struct iso_task *);
    // Whether a process or thread is a monitor or another variant.
    bool (*is_off_limits)(struct iso_task *, int pid);

    // False if the file must not be private. Else `path` now names the variant's own copy on this
    // machine, or `error` says why there is none.
    bool (*find_private)(struct iso_task *, bool from_root, char path[ISO_PATH_MAX], int *error);
    // Copies data to where the variant can read it during this call. Returns 0 on failure.
    uint64_t (*lend)(struct iso_task *, const void *data, size_t size);

    // What an open descriptor refers to, from ISO_CLASS_FILE to ISO_CLASS_OTHER; 0 if it is closed.
    uint64_t (*descriptor_class)(struct iso_task *, int descriptor);

    // These follow `execute`.
    // The lowest number that private descriptors should take.
    int (*private_base)(struct iso_task *);
    // Moves a descriptor to the lowest free number from `minimum`. Returns it, or -errno.
    int (*move_descriptor)(struct iso_task *, int descriptor, int minimum);
    // Closes a descriptor, and returns true, if it gives a way around the monitor.
    bool (*close_side_door)(struct iso_task *, int descriptor);

    // One line for the operator.
    void (*log)(struct iso_task *, const char *message);
    // As realloc; a size of 0 frees.
    void *(*resize)(void *memory, size_t size);
};

#endif
