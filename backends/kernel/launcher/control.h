// What a launcher asks of the module, as ioctls on one open /dev/isocall for each run.
#ifndef ISOCALL_CONTROL_H
#define ISOCALL_CONTROL_H

#include <linux/ioctl.h>

#include "packets.h"
#include "testimony.h"

#define CONTROL_DEVICE "isocall"

enum {
    CONTROL_REVISION = 1, // raise it with any change to this file
    CONTROL_MAX_TABLE = 16 << 20,
    CONTROL_MAX_STATIC_FILES = 1 << 20,
    CONTROL_MAX_WORDS = 16,
    CONTROL_MAX_DATA = ISO_CHUNK,
};

// In this order.
#define CONTROL_CREATE  _IO(0xb9, 0) // struct control_run
#define CONTROL_JOIN    _IO(0xb9, 1) // struct control_seat; by each local variant, before its exec
#define CONTROL_STATIC  _IO(0xb9, 2) // struct control_snapshot; only with static files
#define CONTROL_CONNECT _IO(0xb9, 3) // struct control_partner; for each other machine's monitor
#define CONTROL_START   _IO(0xb9, 4) // struct control_start
// At any time after the first. The device is readable when there is a question or the run is over.
#define CONTROL_QUESTION _IO(0xb9, 5) // struct control_note; EAGAIN if there is none
#define CONTROL_ANSWER   _IO(0xb9, 6) // struct control_note
#define CONTROL_FORWARD  _IO(0xb9, 7) // struct control_signal; 0 if the program itself sent it
#define CONTROL_STATE    _IO(0xb9, 8) // struct control_state
// Once it is over.
#define CONTROL_TESTIMONY _IO(0xb9, 9) // struct control_testimony

struct control_run {
    uint32_t version; // first in every version; another one fails with EPROTO
    uint32_t count;   // of variants, wherever they are
    uint64_t lag_ms;
    uint64_t table, table_size; // of the policy; one that the module cannot use fails with ENOEXEC
};

struct control_static_file {
    uint64_t device, inode; // as stat(2) has them
    uint64_t start, size;   // in the store
};

struct control_snapshot {
    int32_t store; // a descriptor
    uint32_t count;
    uint64_t files; // their address, in the order of their numbers
};

// The caller must have a seccomp filter, since only then do its calls pass the module's hook.
struct control_seat {
    uint32_t variant, abi;
    uint32_t has_loader; // that will open the program
    char root[ISO_PATH_MAX], program[ISO_PATH_MAX];
};

struct control_partner {
    uint32_t variant;
    int32_t sockets[ISO_LANES]; // of TCP, with the keys of TLS in both directions
    uint64_t timeout_ms, heartbeat_ms;
};

struct control_start {
    int32_t leader_pid;
    uint32_t abis, has_narrow_variant; // as in struct iso_variant
};

// What the module leaves to the launcher, since it is rare and all about paths.
enum control_question {
    CONTROL_ASK_LAUNCHED, // `path` is empty, or says why the program must not run
    CONTROL_ASK_REFUSAL,  // `path` is a line for the operator
    CONTROL_ASK_ERROR,    // `path` says why `program` was killed
    // These are the functions of struct iso_backend, whose boolean is `flag` in both directions.
    CONTROL_ASK_FIND_PRIVATE,
    CONTROL_ASK_FIND_PROGRAM,
    CONTROL_ASK_PLAN_EXEC,
    // The answer has the file to execute as `path`, the `program` that this runs, and as `data` the
    // words that replace its first argument. That itself becomes the word at `number`, if any.
    CONTROL_ASK_PREPARE_EXEC,
};

struct control_note { // a question, or its answer; only `size` bytes of `data` travel
    uint64_t serial;
    uint32_t question, variant;
    int32_t pid; // of the thread that asks
    int32_t number, flag, error;
    uint32_t size;
    char program[ISO_PATH_MAX], path[ISO_PATH_MAX];
    uint8_t data[CONTROL_MAX_DATA];
};

struct control_signal {
    struct iso_signal signal;
    uint32_t has_reached_group; // the launcher's whole process group has had it
};

struct control_state {
    bool is_over, is_suspended, has_diverged, has_children;
    uint32_t culprit, lost_variant;
    char loss[128];           // why that one's monitor was lost; empty if none was
    struct iso_counts counts; // the leader's
    uint64_t sent_bytes, received_bytes, batches;
};

struct control_testimony {
    uint64_t variant;
    uint64_t address; // of a struct iso_testimony
};

// The engine's structs pass between the two as well, and the module goes on with the protocol that
// the launcher has agreed on.
#define CONTROL_VERSION                                                                            \
    ((uint32_t)((CONTROL_REVISION << 26) + (ISO_PROTOCOL_VERSION << 20) +                          \
                sizeof(struct control_signal) + sizeof(struct control_state) +                     \
                sizeof(struct iso_testimony)))

#endif
