// The monitor of another machine: its two streams, and the moving of bytes between those and the
// protocol (peer.h), for an engine that runs in fibers.
#ifndef ISOCALL_PARTNER_H
#define ISOCALL_PARTNER_H

#include "peer.h"
#include "runner.h"
#include "url.h"

struct partner {
    struct iso_peer peer; // first, so that its host can find the partner
    struct stream *streams[ISO_LANES];
    char name[URL_SIZE];
    bool is_urgent, has_batch;
    uint64_t batch_until_ms;
    bool has_more[ISO_LANES]; // to receive, than one turn has taken
    struct traffic traffic;
};

// Exits without memory.
struct partner *partner_create(const char *name, bool leads, uint64_t timeout_ms);
// `is_last` is false if another process carries on with its copy.
void partner_destroy(struct partner *partner, bool is_last);
// Once the other side has said how long it waits for this one.
void partner_set_heartbeat(struct partner *partner, uint64_t their_timeout_ms);
// Once the handshake is over.
void partners_start(struct lineup *lineup, struct outcome *outcome);
// Sends what is due, waits for traffic, and takes what has come. It waits no longer than until the
// deadline, or until `descriptor` is readable, and returns whether it is.
bool partners_turn(const struct lineup *lineup, int descriptor, uint64_t deadline_ms,
                   bool is_suspended);
// A follower's end: it bids farewell, and stays until its leader has gone.
void partners_leave(const struct lineup *lineup, const struct iso_testimony *testimony);
// Adds their traffic to the outcome, and frees them.
void partners_close(struct lineup *lineup, struct outcome *outcome);

#endif
