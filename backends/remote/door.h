// Where `serve` listens. It lets strangers prove that they have the key, many at a time, and waits
// for none of them.
#ifndef ISOCALL_DOOR_H
#define ISOCALL_DOOR_H

#include "partner.h"

// Exits with a message if it cannot listen at that URL.
void door_open(const char *where, uint64_t timeout_ms);
// Returns a leader with both its lanes, or NULL as soon as `descriptor` is readable.
struct partner *door_admit(int descriptor);
// In a child process: lets go of all that the parent carries on with.
void door_abandon(void);

#endif
