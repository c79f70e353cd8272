// What a backend supplies to the engine: one thread of one variant, stopped at a call.
//
// The engine blocks in these functions, so each thread of a variant needs a context of its own,
// such as a fiber under ptrace. It takes no locks: the contexts of one variant must run one at a
// time, and yield only inside these functions and those of a link or an iso_memory.
#ifndef ISOCALL_BACKEND_H
#define ISOCALL_BACKEND_H

#include "isocall.h"

struct iso_task; // the backend's
struct iso_thread;

struct iso_signal {
    int32_t number; // 0 for none
    int32_t code, error;
    int32_t sender, sender_uid; // or what another kind of signal has in their place
    uint64_t value;             // a child's status, a descriptor, or what the sender chose
    uint64_t user_time, system_time;
};

// What the leader tells the followers about a program or a file. Only the backend reads it.
struct iso_plan {
    uint8_t *data;
    size_t size; // at most ISO_CHUNK
};

struct iso_exec {
    int folder;
    const char *path;
    bool follows_links;
    uint64_t arguments, environment; // addresses
};

struct iso_static_place { // in the snapshot of a static file
    uint32_t file;        // the same number in every monitor
    uint64_t offset;
};

// Numbers, errnos and signals are the variant's native ones.
struct iso_backend {
    // Ending the call, in one of these ways. But for `execute`, the task need not go on before the
    // engine has returned.
    // Lets it run unobserved.
    void (*release)(struct iso_task *);
    // Runs it, with other words unless they are NULL. False if the task ended instead.
    bool (*execute)(struct iso_task *, const uint64_t *words, uint64_t *returned);
    // Sets its result, skipping it unless it was executed, and delivers a signal as it returns.
    void (*finish)(struct iso_task *, int64_t result, const struct iso_signal *);
    // Delivers a signal first, and has the task make the call again afterwards.
    void (*postpone)(struct iso_task *, const struct iso_signal *);

    // Before `finish`: has the task make a syscall of the engine's own, and returns its result.
    int64_t (*inject)(struct iso_task *, uint32_t number, const uint64_t *words);
    // Before `finish`, in a call that is skipped: has the variant take the signal under the mask
    // at this address, as it would if the signal had interrupted the call itself.
    void (*wait_under_mask)(struct iso_task *, uint64_t mask, const struct iso_signal *);
    // After `execute`, the signal that the call's return will deliver.
    struct iso_signal (*pending_signal)(struct iso_task *);
    void (*terminate)(struct iso_task *); // its whole process, with SIGKILL
    bool (*is_alive)(struct iso_task *);
    // Whether job control has stopped a part of the program, which then is not lagging.
    bool (*is_suspended)(struct iso_task *);
    // Whether a process is a monitor or another variant; or with a pid of 0 or below, as kill(2)
    // takes it, whether a group holds one.
    bool (*is_off_limits)(struct iso_task *, int pid);

    // Sleeps until `wake_all` in the same variant. False if the time passed first.
    bool (*sleep)(struct iso_task *, unsigned ms);
    void (*wake_all)(struct iso_task *);

    // After `execute` of a clone has returned a pid: the child, held before its first instruction,
    // with a process of its own unless it is a thread. NULL if there is no memory for it. That
    // process is `is_child` before any wait, or its early death would pass for the first one's.
    struct iso_thread *(*adopt_child)(struct iso_task *, int pid, bool is_thread);
    // Links a child that has its id to its twins. The leader does so first.
    bool (*link_child)(struct iso_task *child);
    void (*start_child)(struct iso_task *child);

    // These return 0, or an errno. The leader plans; then every variant prepares, and runs.
    int (*plan_exec)(struct iso_task *, const struct iso_exec *, struct iso_plan *);
    int (*prepare_exec)(struct iso_task *, const struct iso_exec *, struct iso_plan);
    // On success, the path of a program that its loader has yet to open, or NULL.
    int (*run_exec)(struct iso_task *, const struct iso_exec *, const char **unloaded);
    int (*plan_mapping)(struct iso_task *, int descriptor, bool is_shared, struct iso_plan *,
                        uint64_t *file_size);
    // Returns the variant's own descriptor of the planned file, read-only, or -errno.
    int (*open_planned)(struct iso_task *, struct iso_plan);
    // A follower on another machine maps a copy instead. The leader reads the file for it.
    bool (*read_mapped)(struct iso_task *, int descriptor, uint64_t offset, void *to, size_t size);
    // Returns a handle of a file in memory, full of zeros, or -errno.
    int (*create_copy)(struct iso_task *, uint64_t size);
    bool (*write_copy)(struct iso_task *, int copy, uint64_t offset, const void *from, size_t size);
    // Ends the handle. Returns the variant's descriptor of a whole copy, read-only, or -errno.
    int (*seal_copy)(struct iso_task *, int copy, bool is_whole);

    // False if the file must not be private. Else `path` now names the variant's own copy on this
    // machine, or `error` says why there is none.
    bool (*find_private)(struct iso_task *, bool from_root, char path[ISO_PATH_MAX], int *error);
    // True if only the variant's root has a program; `path` then names it on this machine.
    bool (*find_program)(struct iso_task *, char path[ISO_PATH_MAX]);
    // Copies data to where the variant can read it during this call. Returns 0 on failure.
    uint64_t (*lend)(struct iso_task *, const void *data, size_t size);
    // What an open descriptor refers to, from ISO_CLASS_FILE to ISO_CLASS_OTHER; 0 if it is closed.
    uint64_t (*descriptor_class)(struct iso_task *, int descriptor);

    // Only if the variant has static files. The leader asks which one a descriptor refers to, and
    // for its position. Every variant reads the snapshot, which never changes; false past its end.
    bool (*find_static)(struct iso_task *, int descriptor, uint32_t *file);
    uint64_t (*file_position)(struct iso_task *, int descriptor);
    bool (*read_static)(struct iso_task *, struct iso_static_place, void *to, size_t size);

    // These follow `execute`.
    uint64_t (*descriptor_limit)(struct iso_task *); // the soft one
    // Closes a descriptor, and returns true, if it gives a way around the monitor.
    bool (*close_side_door)(struct iso_task *, int descriptor);

    // One line for the operator.
    void (*log)(struct iso_task *, const char *message);
    // As realloc; a size of 0 frees.
    void *(*resize)(void *memory, size_t size);
};

// The kernel makes the call again, or returns EINTR, once it has dealt with a signal.
static inline bool iso_is_restart(int64_t result) {
    return iso_is_interruption(result) && result != -ISO_EINTR;
}

// Where two engines share the calls of one variant, one inside it and one outside, each has this.
struct iso_split {
    // Whether the matched call at hand is the other engine's. A follower asks again as it waits.
    bool (*is_elsewhere)(struct iso_task *);
    // In the leader: waits until the followers have matched the asynchronous calls that this
    // engine's tickets do not cover. False if they lag, or if the task has died.
    bool (*catch_up)(struct iso_task *);
    // Only for the engine that keeps the process's tables.
    void (*note_cookie)(struct iso_task *, uint64_t token);
    // Only for the other.
    bool (*is_private)(struct iso_task *, int descriptor);
    uint64_t (*cookie)(struct iso_task *, uint64_t token);
};

#endif
