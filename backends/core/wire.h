// The frames on a data link. All integers are little-endian.
#ifndef ISOCALL_WIRE_H
#define ISOCALL_WIRE_H

#include "engine.h"

struct iso_wire_header {
    uint8_t kind, argument, is_last, is_fault, type[2], size[2], thread[4], sequence[8];
};

struct iso_wire_argument {
    uint8_t value[8];
    uint8_t class; // of a descriptor that the policy asks about: the high half of its ISO_CLASS_
};

// Followed by the call's inputs as items, unless its tier is none.
struct iso_wire_call {
    uint8_t operation[2], rule[4];
    uint8_t abi, number[4];                                // only to name a call that has no spec
    struct iso_wire_argument arguments[ISO_MAX_ARGUMENTS]; // only as many as the operation has
};

static inline size_t iso_wire_call_size(unsigned operation) {
    return offsetof(struct iso_wire_call, arguments) +
           (iso_operations[operation].count * sizeof(struct iso_wire_argument));
}

// Followed by the call's outputs as items, if only the leader ran it.
struct iso_wire_result {
    uint8_t result[8], has_run, signal[4], signal_code[4], sender[4], sender_uid[4];
};

struct iso_wire_end {
    uint8_t by_signal, code[4];
};

// Everything up to this frame's sequence number has matched.
struct iso_wire_ack {
    uint8_t capacity[8];
};

// After a result that may not fit: from each follower whether it does, then from the leader
// whether it does in all of them.
struct iso_wire_fit {
    uint8_t fits;
};

enum iso_patience {
    ISO_WAIT_FOREVER, // the peer is inside a call
    ISO_WAIT_LAG,     // the peer is running its program
    ISO_WAIT_BRIEFLY, // for details of a divergence
};

// These return false once the thread has stopped or its variant has died.
bool iso_send(struct iso_thread *thread, unsigned peer, enum iso_frame_kind kind,
              const struct iso_item *item);
bool iso_receive(struct iso_thread *thread, unsigned peer, enum iso_patience patience);
void iso_flush(struct iso_thread *thread, unsigned peer);
// Stops the run: the peer sent a frame that the protocol does not allow here.
void iso_reject_frame(struct iso_thread *thread, unsigned peer);

#define ISO_PAYLOAD(object) (&(struct iso_item){.size = sizeof(object), .data = (void *)&(object)})

#endif
