// The agent: the engine inside a variant, for the calls that the specs mark as in-process.
//
// It is freestanding, and has no writable globals: all its state is in the thread's workspace.
// It takes no lock, and the monitor delivers no signal while a thread is in it.
//
//   entry_*.S  the way in and out, and the gate     serve.c    one call, as the engine's backend
//   rings.c    the links to the twins               rest.c     waiting for them
//   tickets.c  the order across threads             kernel.c   futexes and cores
//   libc.c     what the compiler expects            layout.h   what the monitor sees
#ifndef ISOCALL_AGENT_H
#define ISOCALL_AGENT_H

#include "layout.h"

struct agent_link {
    struct iso_link link;
    struct iso_task *task;
    struct agent_slot *peer;
    const uint8_t *ring; // the peer's
    uint32_t ring_size;
    uint32_t position, record_end, written; // the last as it was when last looked at
    uint32_t fetched;                       // into the cache
    uint32_t rung;                          // the peer's `rest` when it was last woken
};

struct agent_output {
    uint8_t *ring;
    uint32_t ring_size;
    uint32_t record, position; // equal unless a record is open
    uint32_t limit;            // up to which there is known to be room
};

struct agent_habits {         // of waiting
    int32_t patience;         // the cycles that it may spend lingering; negative after an overdraft
    uint32_t rest;            // the multiple of AGENT_RESTS that its last sleep had
    unsigned awaited_calls;   // for how many more a twin is likely to be waiting
    unsigned crowded_wakings; // on the leader's core
    bool is_patient;          // it has saved up, and not yet run out
    bool is_crowded;          // when it last looked, another thread needed its core
    bool is_idle;             // its last wait has timed out
    bool has_flushed;         // urgently, since it last made sure that its twins are awake
    bool has_no_counter;      // of cycles
};

struct iso_task {
    struct agent_desk desk;
    struct iso_memory memory;
    struct iso_abort abort;
    const struct agent_tables *tables;
    struct agent_slot *slot;
    struct agent_output output;
    unsigned link_count;
    struct agent_link links[ISO_MAX_VARIANTS - 1];
    struct agent_habits habits;
    bool has_local_futex;
    const struct iso_syscall *local_yield; // NULL if the policy has it stop

    // The call under way.
    bool has_run, has_result, has_signal;
    int64_t result;

    struct iso_policy policy;
    struct iso_variant variant;
    struct iso_process process;
    struct iso_thread thread;
    _Alignas(16) uint8_t loan[ISO_CHUNK];
};

struct agent_registers {
    unsigned long words[ISO_MAX_WORDS];
    unsigned long number; // and then the result
};

// entry_*.S and common.S
extern const uint8_t agent_base[], agent_signal_point[];
// Runs the leader's call through the gate, unless it is summoned: then the result is -EINTR.
long agent_run(unsigned long number, const unsigned long *words, const _Atomic uint32_t *summoned);
long agent_call(unsigned long number, const unsigned long *words);
// Only on i386.
long agent_call_through(unsigned long number, const unsigned long *words, uintptr_t function);
// The low half of the cycle counter, or 0 if the program has turned it off.
uint32_t agent_cycles(void);
// Returns how many bytes were left at a fault.
size_t agent_copy(void *to, const void *from, size_t size);

// A constant pointer to memory that is not: the image is all that the compiler knows of.
static inline void *agent_at(size_t offset) {
    return (void *)((uintptr_t)agent_base + offset); // NOLINT(performance-no-int-to-ptr)
}

static inline struct agent_arena *agent_arena(unsigned variant) {
    return agent_at(agent_arena_at(variant));
}

static inline uint32_t agent_load(const _Atomic uint32_t *word) {
    return atomic_load_explicit(word, memory_order_acquire);
}

static inline void agent_store(_Atomic uint32_t *word, uint32_t value) {
    atomic_store_explicit(word, value, memory_order_release);
}

#define AGENT_ASK_FOR(question, ...)                                                               \
    agent_call(AGENT_ASK, (unsigned long[ISO_MAX_WORDS]){AGENT_ASK_##question, __VA_ARGS__})

static inline bool agent_is_leader(const struct iso_task *task) {
    return task->desk.index == ISO_LEADER;
}

// serve.c
// Sets the desk's `next`: the program's own instruction if the call is not for the agent.
void agent_serve(struct iso_task *task, struct agent_registers *registers);

// rings.c
void agent_open_links(struct iso_task *task);

// kernel.c
void agent_plan_calls(struct iso_task *task);
// Sleeps on a futex. Returns whether the time has passed.
bool agent_sleep(const struct iso_task *task, const _Atomic uint32_t *word, uint32_t value,
                 unsigned ms);
void agent_wake(const struct iso_task *task, const _Atomic uint32_t *word);
void agent_ring(const struct iso_task *task, struct agent_slot *slot);
// False if it may not.
bool agent_yield(const struct iso_task *task);
uint32_t agent_core(void);

// rest.c
struct agent_wait { // for something that a twin does
    const struct agent_slot *twin;
    bool (*has_happened)(const void *);
    const void *argument;
};

void agent_note_call(struct iso_task *task);
// Waits awake, for as long as that pays. False if it has not happened by then.
bool agent_linger(struct iso_task *task, const struct agent_wait *wait);
// Lingers, and then sleeps until the twin rings its bell. False if the time passed first.
bool agent_await(struct iso_task *task, const struct agent_wait *wait, unsigned ms);
// Rings for the twins that are asleep, and if it is urgent for those that doze.
void agent_wake_twins(struct iso_task *task, bool is_urgent);

// tickets.c
void agent_publish_tickets(struct iso_task *task);
bool agent_catch_up(struct iso_task *task);

#endif
