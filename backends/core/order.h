// The leader's order of asynchronous calls, across all threads and processes of a variant.
//
// The leader numbers each such call with a ticket. A follower's threads check theirs in any order,
// and a thread that must not overtake the others waits until all up to some number have passed.
#ifndef ISOCALL_ORDER_H
#define ISOCALL_ORDER_H

#include <stdint.h>

enum {
    ISO_ORDER_WINDOW = 1 << 16, // how many tickets one thread may be ahead of another
};

struct iso_order {
    uint64_t reached; // in the leader the last ticket; in a follower all up to it have passed
    uint8_t early[ISO_ORDER_WINDOW / 8]; // a bit for each later one that has
    unsigned sleepers;
};

#endif
