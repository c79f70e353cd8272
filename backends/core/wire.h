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
    uint8_t abi, number[4]; // the number only to name a call that has no spec
    uint8_t waits, is_stream;
    uint8_t ticket[8], after[8]; // its own if it is asynchronous; the last that it must follow
    struct iso_wire_argument arguments[ISO_MAX_ARGUMENTS]; // only as many as the operation has
};

static inline size_t iso_wire_call_size(unsigned operation) {
    return offsetof(struct iso_wire_call, arguments) +
           (iso_operations[operation].count * sizeof(struct iso_wire_argument));
}

struct iso_wire_signal {
    uint8_t number[4], code[4], error[4], sender[4], sender_uid[4];
    uint8_t value[8], user_time[8], system_time[8];
};

// Followed by the call's outputs as items, if only the leader ran it.
struct iso_wire_result {
    uint8_t result[8], has_run, after[8];
    struct iso_wire_signal signal;
};

// In place of an output item, with that item's header.
struct iso_wire_static {
    uint8_t file[4], offset[8], size[2];
};

// The plan of a mapping, for a remote follower. The mapped part of the file follows as items.
struct iso_wire_mapping {
    uint8_t file_size[8];
};

enum iso_end_role { // see ends.c
    ISO_END_OWN,
    ISO_END_BYSTANDER,
    ISO_END_KILLED,
};

struct iso_wire_end {
    uint8_t by_signal, code[4], role, ticket[8];
};

// Everything up to this frame's sequence number has matched.
struct iso_wire_ack {
    uint8_t capacity[8];
};

// To a hook's plan. Or after a result that may not fit: from each follower whether it does, then
// from the leader whether it does in all of them.
struct iso_wire_answer {
    uint8_t error[2];
};

enum {
    // Waits are counted in slices rather than by a clock, so a suspended run has not lagged.
    ISO_SLICE_MS = 100,
};

enum iso_patience {
    ISO_WAIT_FOREVER, // the peer is inside a call
    ISO_WAIT_LAG,     // the peer is running its program
    ISO_WAIT_BRIEFLY, // for details of a divergence
};

// These return false once the thread has stopped, or its variant has died while it waited.
bool iso_receive(struct iso_thread *thread, unsigned peer, enum iso_patience patience);
// Counts one more slice, and says whether --lag is over.
bool iso_has_lagged(struct iso_thread *thread, uint64_t *waited_ms);

// The leader's.
bool iso_send(struct iso_thread *thread, unsigned peer, enum iso_frame_kind kind,
              const struct iso_item *item);
bool iso_send_to_all(struct iso_thread *thread, enum iso_frame_kind kind,
                     const struct iso_item *item);
void iso_flush_all(struct iso_thread *thread, bool is_urgent);
// Sends and flushes urgently.
bool iso_tell_all(struct iso_thread *thread, enum iso_frame_kind kind, const struct iso_item *item);
// Flushes urgently, and returns the payload of a follower's answer to this call, or NULL.
const void *iso_await_answer(struct iso_thread *thread, unsigned peer, enum iso_frame_kind kind);

// A follower's.
bool iso_tell_leader(struct iso_thread *thread, enum iso_frame_kind kind,
                     const struct iso_item *item);
// Whether the frame at hand belongs to this call. If not, the thread stops or is abandoned.
bool iso_is_expected(struct iso_thread *thread, enum iso_frame_kind kind);
bool iso_expect(struct iso_thread *thread, enum iso_frame_kind kind, enum iso_patience patience);
// Whether a frame has come. The next receive returns it.
bool iso_peek(struct iso_thread *thread);

// signals.c
void iso_pack_signal(struct iso_thread *thread, struct iso_wire_signal *frame,
                     const struct iso_signal *signal);
struct iso_signal iso_unpack_signal(struct iso_thread *thread, const struct iso_wire_signal *frame);

// Stops the run: the peer sent a frame that the protocol does not allow here.
void iso_reject_frame(struct iso_thread *thread, unsigned peer);

#define ISO_PAYLOAD(object) (&(struct iso_item){.size = sizeof(object), .data = (void *)&(object)})

#endif
