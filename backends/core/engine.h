// The engine: it matches the calls of one thread of a variant with those of its twins.
//
// The leader sends each call that is not local to every follower, and then its result. Each
// follower compares that call with its own, and acknowledges it if it is lock-step.
//
//   engine.c   classifies a call and picks its rule     local.c    runs the unmatched ones
//   lead.c     the leader's side                        follow.c   a follower's side
//   match.c    compares two calls                       finding.c  says how they differ
//   benign.h   differences that a rule declares         hooks.h    clone, exec and their kin
//   refusals.c calls that nobody runs                   policy.c   reads the policy table
//   results.c  what a result changes in the tables      aliases.c  cookies, directory positions
//   order.h    the order of calls across threads        ends.c     how threads end
//   wire.c     frames, and waiting for them             signals.c  signals on the wire
//   hint.h     the rule that would allow a difference   static_files.h  reads from a snapshot
#ifndef ISOCALL_ENGINE_H
#define ISOCALL_ENGINE_H

#include "backend.h"
#include "descriptors.h"
#include "link.h"
#include "order.h"
#include "policy.h"
#include "record.h"

enum {
    ISO_MAX_VARIANTS = 16,
    ISO_LEADER = 0,
    ISO_HISTORY = 8, // calls that a report shows before the divergence
    ISO_MAX_LOGGED = 256,
    ISO_NAME_SIZE = 96,
    ISO_LINE_SIZE = 512,
    ISO_POLICY_SIZE = 8192,
};

// How a variant ended.
struct iso_end {
    bool by_signal;
    bool was_delivered; // that signal, to this very thread
    bool was_imposed;   // that signal, from outside and without warning, as SIGKILL always is
    int32_t code;       // the exit status, or the signal
};

struct iso_side {
    char value[ISO_LINE_SIZE]; // of the argument that differs
    char call[ISO_LINE_SIZE];  // the whole call, or what the variant did instead
};

// A divergence as one monitor saw it. It is plain text, so it can cross a network as it is.
struct iso_finding {
    uint64_t sequence;
    uint32_t thread;  // its id
    int32_t pid;      // the leader's
    bool has_threads; // so a race may be the cause
    unsigned peer;    // the variant on the other side
    char call[ISO_NAME_SIZE];
    char argument[ISO_NAME_SIZE]; // empty if the calls differ as a whole
    char field[ISO_NAME_SIZE];    // within a struct
    bool has_offset;              // within a buffer
    uint64_t offset;
    char reason[ISO_LINE_SIZE];
    struct iso_side own, other;
    char advice[ISO_LINE_SIZE];
    char policy[ISO_POLICY_SIZE]; // that would declare it benign; empty if none can
    unsigned history_count;
    char history[ISO_HISTORY][ISO_LINE_SIZE];
};

struct iso_logged { // a kind of refusal
    uint32_t number;
    uint16_t operation;
    struct iso_gap gap;
};

struct iso_counts {
    uint64_t lockstep_calls, async_calls, static_calls;
    uint64_t in_process_calls;               // of those, the ones that stayed inside the variants
    uint64_t replicated_bytes, static_bytes; // of the data that the leader's calls have returned
    uint64_t round_trips;                    // how often the leader has waited for its followers
};

// One variant of a run.
struct iso_variant {
    unsigned index, count;
    const struct iso_abi *abi;
    const struct iso_policy *policy;
    const struct iso_backend *backend;
    const struct iso_split *split; // NULL if this engine has all its calls
    struct iso_abort *abort;
    uint64_t lag_ms;         // 0 for no limit
    uint64_t dying_limit_ms; // for which a killed thread may still wait in a call; 0 for no limit
    const char *root;        // the folder with its libraries
    uint32_t abis;           // a bit for each that the run has
    bool has_narrow_variant; // some variant of the run has 32-bit words
    bool has_static_files;
    // Called with each matched call of the leader once it is over. May be NULL.
    void (*trace)(struct iso_task *, const struct iso_record *);

    // For the backend to read.
    struct iso_counts counts;

    // The engine's own.
    bool has_sent_kill;
    struct iso_order order;
    struct iso_table temporary_names[2]; // the leader's, by this variant's; the second is older
    size_t logged_count;
    struct iso_logged logged[ISO_MAX_LOGGED];
};

struct iso_process {
    struct iso_variant *variant;
    int32_t pid, leader_pid; // the program sees only the leader's
    struct iso_descriptors descriptors;
    struct iso_table cookies;       // by their tokens
    struct iso_table signal_values; // by the leader's
    const char *unloaded_program;   // private until the loader has opened it
    bool is_child, has_threads;     // the second stays true once it has had more than one
    bool is_terminated;             // by the monitor, since the leader's twin was killed
};

enum iso_frame_kind {
    ISO_FRAME_CALL,
    ISO_FRAME_ITEM,
    ISO_FRAME_RESULT,
    ISO_FRAME_END,
    ISO_FRAME_PLAN,
    ISO_FRAME_ACK,
    ISO_FRAME_ANSWER,
    ISO_FRAME_SIGNAL,
    ISO_FRAME_STATIC,
};

struct iso_frame {
    enum iso_frame_kind kind;
    uint64_t sequence;
    bool is_held;         // the next receive returns it again
    struct iso_item item; // for other kinds, only its size and data
    uint8_t payload[ISO_CHUNK];
};

// About 200 KiB, and all that the engine needs: only the tables of its process and variant grow.
struct iso_thread {
    // Set by the backend, on zeroed memory.
    struct iso_process *process;
    struct iso_task *task;
    struct iso_memory *memory;
    uint32_t id; // the leader's tid, in every variant
    int32_t tid;
    struct iso_link *links[ISO_MAX_VARIANTS]; // by the variant at the other end

    // For the backend to read once the thread has stopped.
    uint64_t sequence; // matched calls reached so far
    uint64_t signals;  // that have come between two of them
    bool has_finding;
    struct iso_finding finding;

    // The engine's own.
    bool is_stopped, is_abandoned, is_exiting;
    bool has_open_call; // a follower is between reaching a call and returning from it
    bool has_left;      // and was let go before that call, its last, was matched
    bool is_probing;    // the last mask that it gave left only the signals of faults open
    bool has_ended;
    struct iso_end end;
    struct iso_call call;
    struct iso_thread_aliases {
        struct iso_aliases functions;
        struct iso_thread *thread;
    } aliases;
    bool is_unconfirmed; // the leader has yet to wait for its followers to match the call
    bool has_asked;      // it has sent something since it last waited for them
    bool may_hand_over, is_handed_over; // the call that a follower waits with, to another engine
    uint64_t ticket;                    // of the leader's call, until it has passed
    uint64_t dying_ms;                  // for which it has waited since it was killed
    uint64_t sent_bytes;                // of the leader's inputs
    uint64_t replaced_cookie;
    uint64_t familiar_capacities[8];
    unsigned familiar_count;
    uint64_t uneven_sources; // a bit for each descriptor, modulo 64, whose capacities have differed
    const struct iso_abi *leader_abi;
    bool is_message; // the call moves a struct that its rule describes
    uint64_t subjects[ISO_SUBJECTS];
    struct iso_rule rule;
    const char *objection; // why the call's inputs make it fail with call.refusal
    bool may_not_fit;      // its result, so the variants must agree on whether it does
    struct {
        int argument; // negative if the call has none
        int error;
        bool is_program;
        char text[ISO_PATH_MAX];
    } private_path;
    struct iso_frame frame;
    struct iso_scratch scratch;
    struct iso_record history[ISO_HISTORY + 1];
    struct iso_record theirs; // the leader's call
    uint64_t theirs_sequence;
};

enum iso_outcome {
    ISO_GOES_ON,   // the task runs again, or has died
    ISO_ABANDONED, // it stays where it is until it dies with its process, as its twin has
    ISO_HALTED,    // the run is stopping, and it must make no further progress
    ISO_ELSEWHERE, // the task is still at its call, which is for the other engine
};

// Sees a call through to its end.
enum iso_outcome iso_thread_call(struct iso_thread *thread, const struct iso_registers *registers);

// For a follower that is running its program: true if a signal is due between two calls.
bool iso_thread_poll(struct iso_thread *thread);
// With the task paused between two calls. The leader gives a signal, and a follower gets it. If
// this returns true, the task must take it at once.
bool iso_thread_signal(struct iso_thread *thread, struct iso_signal *signal);

// Waits for the signal that the leader gives next, in a task that is paused for it.
bool iso_thread_await_signal(struct iso_thread *thread, struct iso_signal *signal);

void iso_thread_end(struct iso_thread *thread, struct iso_end end);
// An abandoned task has not died within the lag.
void iso_thread_outlived(struct iso_thread *thread);

void iso_process_free(struct iso_process *process);
void iso_variant_free(struct iso_variant *variant);

#endif
