// What the engine's files share.
#ifndef ISOCALL_INTERNAL_H
#define ISOCALL_INTERNAL_H

#include "engine.h"
#include "marshal.h"
#include "text.h"

static inline struct iso_variant *iso_variant(const struct iso_thread *thread) {
    return thread->process->variant;
}

static inline const struct iso_backend *iso_backend(const struct iso_thread *thread) {
    return iso_variant(thread)->backend;
}

static inline const struct iso_operation *iso_operation(const struct iso_thread *thread) {
    return &iso_operations[thread->call.form->operation];
}

static inline struct iso_record *iso_history(struct iso_thread *thread, uint64_t sequence) {
    return &thread->history[sequence % ISO_COUNT(thread->history)];
}

static inline struct iso_record *iso_current(struct iso_thread *thread) {
    return iso_history(thread, thread->sequence);
}

static inline bool iso_is_descriptor(enum iso_kind kind) {
    return kind == ISO_KIND_FD || kind == ISO_KIND_CLOSED_FD;
}

// Whether the task is gone without the engine having been told yet.
static inline bool iso_has_died(const struct iso_thread *thread) {
    return !thread->has_ended && !thread->is_exiting &&
           !iso_backend(thread)->is_alive(thread->task);
}

static inline bool iso_is_elsewhere(const struct iso_thread *thread) {
    const struct iso_split *split = iso_variant(thread)->split;
    return split && split->is_elsewhere(thread->task);
}

static inline bool iso_hands_over(struct iso_thread *thread) {
    thread->is_handed_over = thread->may_hand_over && iso_is_elsewhere(thread);
    return thread->is_handed_over;
}

// Has the task make one of its ABI's services, with native words.
#define ISO_SERVE(thread, service, ...)                                                            \
    iso_backend(thread)->inject((thread)->task,                                                    \
                                iso_variant(thread)->abi->services[ISO_SERVICE_##service],         \
                                (uint64_t[ISO_MAX_WORDS]){__VA_ARGS__})

// engine.c
// Whether the matched call is one that each variant runs and that does not return. Notes it if so.
bool iso_exits(struct iso_thread *thread);
void iso_pick_rule(struct iso_thread *thread);
int64_t iso_native_error(struct iso_thread *thread, int canonical);
// Finds the call's first argument of a kind.
bool iso_find_argument(const struct iso_thread *thread, enum iso_kind kind, unsigned *argument);
// Changes the words so that the call runs with another value. False if its form has no way to.
bool iso_set_argument(struct iso_thread *thread, uint64_t *words, unsigned argument,
                      uint64_t value);
// Runs the call in this variant, and collects its result. False if the variant ended instead.
bool iso_execute(struct iso_thread *thread, uint64_t *words);
// The value of the call's capacity, or UINT64_MAX without one.
uint64_t iso_own_capacity(const struct iso_thread *thread, unsigned *argument);
// Calls `visit` with each descriptor and pid in an item's structs.
void iso_visit_fields(struct iso_thread *thread, const struct iso_item *item,
                      void (*visit)(struct iso_thread *, enum iso_kind, int32_t));

// results.c: these keep the tables and the record in step with a matched call.
void iso_note_result(struct iso_thread *thread, bool has_run);
void iso_note_closed(struct iso_thread *thread);
// After a call that may have closed any descriptor.
void iso_forget_closed(struct iso_thread *thread);
void iso_note_output(struct iso_thread *thread, const struct iso_item *item);
// Whether the variants must tell each other if the result fits. They all reach the same answer.
bool iso_needs_verdict(const struct iso_thread *thread);

// aliases.c
struct iso_aliases *iso_aliases_of(struct iso_thread *thread);
// Gives the leader's kernel a token for a cookie, and the position for an alias.
bool iso_resolve_aliases(struct iso_thread *thread, uint64_t *words);
void iso_alias_result(struct iso_thread *thread);
// Before the call runs, since another thread may get the cookie back before it has returned.
bool iso_register_cookie(struct iso_thread *thread);
// The call has failed.
void iso_withdraw_cookie(struct iso_thread *thread);

// local.c
void iso_classify_paths(struct iso_thread *thread, uint64_t *values);
void iso_run_local(struct iso_thread *thread);
// Points the leader's call at its root, if it looks for a program that only that has.
void iso_find_program(struct iso_thread *thread, uint64_t *words);

// lead.c and follow.c
void iso_lead_call(struct iso_thread *thread);
// Waits until the followers have matched the call, if that is still due. False if they have not.
bool iso_confirm(struct iso_thread *thread);
void iso_follow_call(struct iso_thread *thread);
bool iso_acknowledge(struct iso_thread *thread, uint64_t capacity);

// ends.c: with the leader's end as the frame at hand, in a follower that is still alive.
void iso_take_leaders_end(struct iso_thread *thread);
void iso_take_leaders_kill(struct iso_thread *thread);

// order.c
uint64_t iso_take_ticket(struct iso_thread *thread);
void iso_pass_ticket(struct iso_thread *thread);
// False if the thread has stopped or died instead.
bool iso_await_tickets(struct iso_thread *thread, uint64_t last);
bool iso_catch_up(struct iso_thread *thread);

// signals.c
void iso_classify_masks(struct iso_thread *thread, uint64_t *values);
void iso_take_signal_under_mask(struct iso_thread *thread, const struct iso_signal *signal);

// refusals.c
#define ISO_REACHES_IN " reaches into a monitor or a variant"
// The errno with which the call is refused, or 0. The leader logs each kind of refusal once.
int iso_refusal(struct iso_thread *thread);
// Looks through an input for what would refuse the call.
void iso_screen_item(struct iso_thread *thread, const struct iso_item *item);
void iso_log_refusal(struct iso_thread *thread, int error, const char *why);

enum {
    ISO_CONTEXT = 16, // bytes that a report shows on each side of the first difference
};

struct iso_progress { // through a buffer that is being compared
    uint64_t offset;
    uint8_t before[ISO_CONTEXT]; // if the offset is not 0
};

// match.c: with the leader's call as the frame at hand.
// `capacity` becomes how much this variant's call can take or give.
bool iso_match(struct iso_thread *thread, uint64_t *capacity);
void iso_diverge_on_call(struct iso_thread *thread, const char *reason);
void iso_advance(struct iso_progress *progress, const struct iso_item *item);

// finding.c: each of these stops the thread and the run.
struct iso_finding *iso_diverge(struct iso_thread *thread, unsigned peer, const char *reason);
void iso_diverge_on_value(struct iso_thread *thread, unsigned argument);
void iso_diverge_on_item(struct iso_thread *thread, const struct iso_item *own,
                         const struct iso_item *theirs, const struct iso_progress *progress);
void iso_diverge_on_result(struct iso_thread *thread, enum iso_status status);
void iso_conclude_finding(struct iso_thread *thread);
// These put what a variant did into one side of a finding.
void iso_side_called(struct iso_side *side, const struct iso_record *record);
void iso_side_ended(struct iso_side *side, struct iso_end end);
void iso_side_did(struct iso_side *side, const char *what);

#endif
