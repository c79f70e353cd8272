// What the engine's files share.
#ifndef ISOCALL_INTERNAL_H
#define ISOCALL_INTERNAL_H

#include "engine.h"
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

// engine.c
int64_t iso_native_error(struct iso_thread *thread, int canonical);
// False if no register holds the argument as it is.
bool iso_set_word(const struct iso_thread *thread, uint64_t *words, unsigned argument,
                  uint64_t value);
// Runs the call in this variant, and collects its result. False if the variant ended instead.
bool iso_execute(struct iso_thread *thread, uint64_t *words);
// Keeps the descriptor table and the record in step with a matched call's result or output.
void iso_note_result(struct iso_thread *thread, bool has_run);
void iso_note_closed(struct iso_thread *thread);
void iso_note_output(struct iso_thread *thread, const struct iso_item *item);
// The value of the call's capacity, or UINT64_MAX without one.
uint64_t iso_own_capacity(const struct iso_thread *thread, unsigned *argument);

// local.c
void iso_classify_paths(struct iso_thread *thread, uint64_t *values);
void iso_run_local(struct iso_thread *thread);

// lead.c and follow.c
void iso_lead_call(struct iso_thread *thread);
void iso_lead_end(struct iso_thread *thread);
void iso_follow_call(struct iso_thread *thread);
void iso_follow_end(struct iso_thread *thread);

// refusals.c
// The errno with which the call is refused, or 0. The leader logs each kind of refusal once.
int iso_refusal(struct iso_thread *thread);
void iso_log_refusal(struct iso_thread *thread, int error, const char *why);

// finding.c: each of these stops the thread and the run.
struct iso_finding *iso_diverge(struct iso_thread *thread, unsigned peer, const char *reason);
void iso_diverge_on_value(struct iso_thread *thread, unsigned argument);
void iso_diverge_on_item(struct iso_thread *thread, const struct iso_item *own,
                         const struct iso_item *theirs, uint64_t offset);
void iso_diverge_on_result(struct iso_thread *thread, enum iso_status status);
void iso_conclude_finding(struct iso_thread *thread);
// These put what a variant did into one side of a finding.
void iso_side_called(struct iso_side *side, const struct iso_record *record);
void iso_side_ended(struct iso_side *side, struct iso_end end);
void iso_side_did(struct iso_side *side, const char *what);

#endif
