// The monitors of other machines: moving bytes between their sockets and the protocol (peer.h).
#ifndef ISOCALL_KERNEL_PARTNERS_H
#define ISOCALL_KERNEL_PARTNERS_H

#include <linux/hrtimer.h>
#include <linux/net.h>
#include <linux/workqueue.h>

#include "control.h"
#include "peer.h"

struct run;

struct lane {
    struct partner *partner;
    struct socket *socket; // its own TLS encrypts what passes
    wait_queue_entry_t watch;
};

struct partner {
    struct iso_peer peer; // first, so that its host can find the partner
    unsigned index;       // of its variant
    struct variant *home; // the local variant that talks to it, whose lock guards all this
    struct lane lanes[ISO_LANES];
    struct work_struct turn;
    struct hrtimer timer;
    bool is_running, has_batch;
    bool has_said_farewell; // this side, as a follower
    bool is_settled;        // nothing more is due from it
    uint64_t idle_since_ms; // when the last task ended, if a farewell is still due
    uint64_t sent_bytes, received_bytes, batches;
};

// Returns 0, or a negative errno.
int partner_connect(struct run *run, const struct control_partner *request);
void partners_start(struct run *run);
// Something has happened in the run that they may have to be told. Cannot sleep.
void partners_stir(struct run *run);
// In the engine: acts on the aborts and losses that this variant's partners have brought.
void partners_heed(struct variant *home);
// Closes their sockets.
void partners_stop(struct run *run);
void partners_free(struct run *run);

#endif
