// --static across machines. The leader lists the files of its snapshot, each with a digest. A
// follower copies those that it has with the same content, and the leader replicates the rest.
#ifndef ISOCALL_STATICS_H
#define ISOCALL_STATICS_H

#include "handshake.h"
#include "snapshot.h"

enum {
    STATICS_MAX_ANSWER = (SNAPSHOT_MAX_FILES + 7) / 8,
};

struct static_file { // followed by its path below its folder
    uint8_t size[8], digest[HASH_SIZE];
};

// The leader's (statics_offer.c).
void statics_prepare(void);
void statics_offer(const struct lineup *lineup, const struct partner *follower);
void statics_take_answer(const struct partner *follower, const uint8_t *bits, size_t size);

// A follower's (statics_copy.c).
// False if the packet is no part of a valid offer.
bool statics_take_offer(struct packet packet);
// Returns whether there was an offer.
bool statics_copy(const struct lineup *lineup);
// Returns its size.
size_t statics_answer(uint8_t bits[STATICS_MAX_ANSWER]);

#endif
