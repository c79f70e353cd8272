// What the engine does for the few calls that matching and replicating do not cover.
//
// A hook finds its call's arguments by name; the checker makes sure that they exist.
#ifndef ISOCALL_HOOKS_H
#define ISOCALL_HOOKS_H

#include "internal.h"

struct iso_hooks { // any of them may be NULL
    // Runs the call in the leader, or refuses it. False if the thread has ended or stopped.
    bool (*lead)(struct iso_thread *, uint64_t *words);
    // A follower's part in the leader's iso_propose. Returns 0, or a canonical errno.
    int (*consider)(struct iso_thread *, struct iso_plan);
    // Takes the leader's success, in place of `run: all`, or after the outputs of `run: leader`.
    void (*follow)(struct iso_thread *, int64_t result);
    // `lead` lets nothing take effect before its proposal is accepted. So the plan can travel with
    // the call, and one round trip serves both.
    bool proposes_first;
};

extern const struct iso_hooks iso_signal_hooks, iso_signal_value_hooks, iso_clone_hooks,
    iso_exec_hooks, iso_wait_hooks, iso_mapping_hooks, iso_attachment_hooks;

const struct iso_hooks *iso_hooks_of(const struct iso_thread *thread);

// Asks every follower. `error` becomes the first of their errnos, or 0.
bool iso_propose(struct iso_thread *thread, struct iso_plan plan, int *error);
// Its second half, after the plans have been sent.
bool iso_await_consent(struct iso_thread *thread, int *error);
bool iso_has_remote_link(const struct iso_thread *thread);
// Makes the call fail in every variant, with a line in the log if there is a `why`.
void iso_refuse(struct iso_thread *thread, int error, const char *why);
int iso_canonical_error(const struct iso_thread *thread, int native);

// ISO_MAX_ARGUMENTS if the call has none of that name.
unsigned iso_argument_named(const struct iso_thread *thread, const char *name);
// These are 0 in that case.
uint64_t iso_value_named(const struct iso_thread *thread, const char *name);
uint64_t iso_native_named(const struct iso_thread *thread, const char *name);

#endif
