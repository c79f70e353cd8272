// The memory that an agent has in common with its twins and with the outside monitor.
//
// Each struct has one layout on every ABI. The monitor trusts nothing that it reads there, and no
// arena holds an address, since other variants can read it.
#ifndef ISOCALL_LAYOUT_H
#define ISOCALL_LAYOUT_H

// From the variant's base: the image, the policy table, the process's own memory, and the arenas.
#define AGENT_POLICY_AT     0x400000
#define AGENT_TABLES_AT     0x800000
#define AGENT_WORKSPACES_AT 0x900000
#define AGENT_ARENAS_AT     0x2200000

#define AGENT_WORKSPACE_SIZE 0x60000 // a desk, the engine's state, and a stack
#define AGENT_DESK_ENTRY     0
#define AGENT_DESK_SELF      8
#define AGENT_DESK_STACK     16
#define AGENT_DESK_NEXT      24
#define AGENT_DESK_SITE      32

#define AGENT_ASK       0xffff // the number of no syscall, so it stops at the monitor
#define AGENT_EINTR     4
#define AGENT_LONG_COPY 1024 // from here on, a string instruction is quicker than a loop

#ifndef __ASSEMBLER__
#include <stdatomic.h>

#include "engine.h"

enum {
    AGENT_SLOTS = 64,
    AGENT_CALL_SIZE = 2, // of the instruction that makes a syscall
    // Powers of two, so that the positions may wrap around.
    AGENT_DATA_RING = 256 * 1024,
    AGENT_ACK_RING = 4096,
    AGENT_DESCRIPTORS = 1 << 16,
    AGENT_COOKIES = 1 << 14,
    AGENT_NUMBERS = 512,
    AGENT_DOZE_MS = 10, // longer than a tick, or each sleep would reprogram the timer
    AGENT_LINE = 64,
    AGENT_PAGE = 4096,
};

struct agent_image { // its first bytes; all are offsets into it
    uint32_t enter, enter_sent;
    uint32_t gate, gate_return; // between them, the leader's call has not begun
    uint32_t own_return;        // of the agent's own calls
    uint32_t signal_return;     // of the call with which it asks for a signal
    uint32_t copy, exact_copy;  // after a fault between them, it starts anew at the second
    uint32_t copy_end;          // where it goes on after a fault in that one instruction
    uint32_t count, count_end;  // likewise, where the program has turned the cycle counter off
    uint32_t code_end;
    uint32_t relocations, relocations_end;
};

struct agent_arrival {
    _Alignas(8) uint64_t site; // the instruction with which the program makes the call
    uint32_t is_sent, audit_arch;
};

// The start of a thread's workspace, where a segment register points. The monitor fills it in.
struct agent_desk {
    _Alignas(8) uint64_t entry; // 0 in a thread that has no slot
    uint64_t self;
    uint64_t stack, next; // the program's, and where it goes on
    struct agent_arrival arrival;
    uint64_t result; // of a call that returns with a signal
    uint64_t lag_ms;
    uint64_t quick_call; // the vDSO's way into the kernel, on i386; or 0
    uint32_t slot, index, count, has_narrow_variant, policy_size;
    uint32_t id, leader_pid;
    uint32_t is_ready; // the rest of the workspace
};

struct agent_cookie {
    _Alignas(8) uint64_t token;
    uint64_t value;
    uint32_t version; // 0 while it is not valid
};

// What the monitor knows of one process. Where this has nothing, the agent asks.
struct agent_tables {
    uint8_t descriptors[AGENT_DESCRIPTORS]; // the high half of an ISO_CLASS_, or 0
    uint8_t numbers[AGENT_NUMBERS];         // whether a syscall has been in-process before
    struct agent_cookie cookies[AGENT_COOKIES];
};

static inline uint32_t agent_cookie_index(uint64_t token) {
    return ((uint32_t)token + ((uint32_t)(token >> 32) * 1021)) % AGENT_COOKIES;
}

enum agent_question {  // the first word of AGENT_ASK; two more may follow
    AGENT_ASK_CLASS,   // of a descriptor
    AGENT_ASK_COOKIE,  // the address of a token, which the cookie replaces
    AGENT_ASK_LOG,     // the address of a line
    AGENT_ASK_ABORT,   // stop the leader
    AGENT_ASK_MOVE,    // a core that the thread had better leave
    AGENT_ASK_WAKE,    // the tickets that the monitor awaits have passed
    AGENT_ASK_TESTIFY, // the address and the size of a packed testimony
};

enum agent_rest {
    AGENT_AWAKE,
    AGENT_DOZING, // it looks again soon, so only what is urgent need wake it
    AGENT_ASLEEP,
    AGENT_RESTS,
};

// One thread's side of its link. What changes together shares a cache line.
struct agent_slot { // NOLINT(clang-analyzer-optin.performance.Padding)
    _Alignas(AGENT_LINE) _Atomic uint32_t written; // to its ring

    _Alignas(AGENT_LINE) _Atomic uint32_t consumed; // by a follower, of the leader's ring
    _Atomic uint32_t tickets;                       // asynchronous calls announced, or matched
    _Atomic uint32_t has_declined;                  // the leader's next call is for the monitor
    _Alignas(8) struct iso_counts counts;

    _Alignas(AGENT_LINE) _Atomic uint32_t bell; // the futex on which its twins wait
    _Atomic uint32_t rest; // plus a multiple of AGENT_RESTS that tells one sleep from the next
    _Atomic uint32_t core;
    // A ticket that someone waits for a follower to pass. In the leader's slot it is another
    // thread, which sleeps on the follower's `tickets`. In a follower's it is the monitor.
    _Atomic uint32_t awaited;

    // The monitor's. A step is a matched call or a signal that has gone through it.
    _Alignas(AGENT_LINE) _Atomic uint32_t steps;
    _Atomic uint32_t is_summoned; // the leader must make its calls outside
    _Atomic uint32_t is_gone, has_threads;
};

// In a ring, before each batch of frames, at a multiple of its own size.
struct agent_record {
    uint32_t steps, size;
};

// Only its own variant can write to it.
struct agent_arena {
    _Atomic uint32_t slot_count;       // that have ever been used
    _Atomic uint32_t tickets, awaited; // as in a slot, for all calls outside
    _Atomic uint32_t is_suspended;     // the run
    struct agent_slot slots[AGENT_SLOTS];
    _Alignas(AGENT_PAGE) uint8_t rings[];
};

static inline uint32_t agent_ring_size(unsigned variant) {
    return variant == ISO_LEADER ? AGENT_DATA_RING : AGENT_ACK_RING;
}

static inline size_t agent_arena_size(unsigned variant) {
    return sizeof(struct agent_arena) + ((size_t)AGENT_SLOTS * agent_ring_size(variant));
}

static inline size_t agent_arena_at(unsigned variant) {
    size_t before = variant ? agent_arena_size(0) + ((variant - 1) * agent_arena_size(1)) : 0;
    return AGENT_ARENAS_AT + before;
}

// For counters that wrap around.
static inline bool agent_is_before(uint32_t one, uint32_t other) {
    return (int32_t)(one - other) < 0;
}

// Whether a counter has reached the mark on its way from one value to another.
static inline bool agent_passes(uint32_t from, uint32_t to, uint32_t mark) {
    return mark - from - 1 < to - from;
}

_Static_assert(offsetof(struct agent_desk, entry) == AGENT_DESK_ENTRY &&
                   offsetof(struct agent_desk, self) == AGENT_DESK_SELF &&
                   offsetof(struct agent_desk, stack) == AGENT_DESK_STACK &&
                   offsetof(struct agent_desk, next) == AGENT_DESK_NEXT &&
                   offsetof(struct agent_desk, arrival.site) == AGENT_DESK_SITE,
               "the assembly knows these");
_Static_assert(sizeof(struct agent_tables) <= AGENT_WORKSPACES_AT - AGENT_TABLES_AT, "they fit");
// One more workspace serves the threads that have no slot.
_Static_assert((AGENT_SLOTS + 1) * AGENT_WORKSPACE_SIZE <= AGENT_ARENAS_AT - AGENT_WORKSPACES_AT,
               "they fit");

#endif
#endif
