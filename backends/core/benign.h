// Differences between variants that a rule declares harmless; see docs/policies.md.
#ifndef ISOCALL_BENIGN_H
#define ISOCALL_BENIGN_H

#include "internal.h"

static inline bool iso_rule_has(const struct iso_thread *thread, enum iso_benign_kind kind) {
    return thread->rule.benign_kinds & (1U << kind);
}

static inline bool iso_is_ignored(const struct iso_thread *thread, unsigned argument) {
    return thread->rule.ignored_arguments & (1U << argument);
}

// benign.c: in a follower, whether two items that are not equal match all the same.
bool iso_is_benign(struct iso_thread *thread, const struct iso_item *own,
                   const struct iso_item *theirs);

// counters.c
bool iso_differ_in_counters(const struct iso_thread *thread, const struct iso_item *own,
                            const struct iso_item *theirs);
// If the leader has sent all of its text, then so has this variant.
int64_t iso_counters_result(const struct iso_thread *thread, int64_t result);

// messages.c
bool iso_is_same_message(struct iso_thread *thread, const struct iso_item *own,
                         const struct iso_item *theirs);
// The result and the data of a call that moved one message, as this variant lays it out.
int64_t iso_message_result(struct iso_thread *thread, int64_t result);
void iso_convert_message(struct iso_thread *thread, struct iso_item *item);

// streams.c
// The argument with the bytes that a call sends as part of a stream, if it does.
bool iso_find_stream(unsigned operation, unsigned *argument);
// Compares as many bytes as both calls have, and sets `length` to how many this one has.
bool iso_match_stream(struct iso_thread *thread, uint64_t *length);
// Has the leader's call send no more than `length` bytes.
bool iso_shorten_stream(struct iso_thread *thread, uint64_t *words, uint64_t length);

#endif
