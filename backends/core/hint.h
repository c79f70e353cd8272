// The narrowest rule that would declare a divergence benign, as the text of a policy.
//
// Each of these is for a follower whose finding has just been made.
#ifndef ISOCALL_HINT_H
#define ISOCALL_HINT_H

#include "internal.h"

// Says that there is no such rule, until one of the others finds one.
void iso_hint_nothing(struct iso_thread *thread);
// For calls under the same rule. It may read on in the leader's call.
void iso_hint_on_value(struct iso_thread *thread, unsigned argument);
void iso_hint_on_item(struct iso_thread *thread, const struct iso_item *own,
                      const struct iso_item *theirs, uint64_t offset);

// hint_texts.c: these add a value for `benign`, or return false if none covers the differences.
bool iso_hint_texts(struct iso_text *text, const uint8_t *own, const uint8_t *theirs, size_t size);
bool iso_hint_template(struct iso_text *text, const uint8_t *own, const uint8_t *theirs,
                       size_t size);

#endif
