// What a transport supplies to the engine.
#ifndef ISOCALL_LINK_H
#define ISOCALL_LINK_H

#include <stdbool.h>
#include <stddef.h>

// The data stream between one thread of the leader and its twin in one follower: ordered,
// reliable and two-way. Its window is the thread's own, and bounds how far the leader runs ahead.
//
// `send` and `receive` return how many bytes they moved: 0 if `wait_ms` passed first, or
// ISO_LINK_CLOSED once the peer is gone and, for `receive`, nothing is left to read.
struct iso_link {
    ptrdiff_t (*send)(struct iso_link *, const void *data, size_t size, unsigned wait_ms);
    ptrdiff_t (*receive)(struct iso_link *, void *data, size_t size, unsigned wait_ms);
    // Until then, the peer need not see what was sent. Unless it is urgent, it may wait briefly
    // for more, to travel in one batch.
    void (*flush)(struct iso_link *, bool is_urgent);
    bool (*has_data)(struct iso_link *);
    bool is_remote; // the other end has a kernel and files of its own
};

enum {
    ISO_LINK_CLOSED = -1,
};

// The abort stream: it stops the leader at once, and never waits behind data.
struct iso_abort {
    void (*raise)(struct iso_abort *);
};

#endif
