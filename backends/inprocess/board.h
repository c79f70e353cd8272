// What the files of this folder share.
#ifndef ISOCALL_BOARD_H
#define ISOCALL_BOARD_H

#include "layout.h"
#include "run.h"

struct place { // a slot, as the monitor knows it
    unsigned index, users;
    struct iso_task *leader; // NULL once it is done
    bool has_lost_follower;
};

struct resident { // the agent of one variant
    struct agent_image image;
    size_t size; // of the image and the policy table
    uint64_t base;
    int code, memory, memory_to_read; // descriptors
    struct agent_arena *arena;
};

struct board {
    struct resident residents[ISO_MAX_VARIANTS];
    struct place places[AGENT_SLOTS];
    unsigned place_count;    // that have ever been used
    uint32_t cookie_version; // the last that was given out
};

static inline unsigned variant_of(const struct iso_task *task) {
    return task->process->variant->core.index;
}

static inline struct resident *resident_of(const struct iso_task *task) {
    return &task->run->board->residents[variant_of(task)];
}

static inline struct agent_slot *slot_in(const struct run *run, unsigned variant, unsigned index) {
    return &run->board->residents[variant].arena->slots[index];
}

static inline struct agent_slot *slot_of(const struct iso_task *task) {
    return slot_in(task->run, variant_of(task), task->inprocess.place->index);
}

static inline uint64_t desk_of(const struct iso_task *task) {
    unsigned index = task->inprocess.place ? task->inprocess.place->index : AGENT_SLOTS;
    bool is_own = task->process->inprocess.agent == AGENT_PRESENT;
    return resident_of(task)->base + AGENT_WORKSPACES_AT +
           ((uint64_t)(is_own ? index : AGENT_SLOTS) * AGENT_WORKSPACE_SIZE);
}

static inline bool has_agent(const struct iso_task *task) {
    return task->inprocess.place && task->process->inprocess.agent == AGENT_PRESENT;
}

// Where in the agent's image an instruction is. Beyond `code_end` if it is not the agent's.
static inline uint64_t agent_offset(const struct iso_task *task,
                                    const struct arch_registers *registers) {
    return arch_instruction_pointer(registers) - resident_of(task)->base;
}

static inline bool put_into(struct iso_task *task, uint64_t address, const void *data,
                            size_t size) {
    return task->memory.write(&task->memory, address, data, size) == size;
}

static inline bool get_from(struct iso_task *task, uint64_t address, void *data, size_t size) {
    return task->memory.read(&task->memory, address, data, size) == size;
}

// board.c
void board_wake(_Atomic uint32_t *futex);
void board_wake_followers(const struct run *run, unsigned index);
// Whether the leader has made a call inside that this follower's next call must match.
bool board_has_call_for(const struct iso_task *task);
// Whether it has taken a step outside that the follower has not.
bool board_is_leader_ahead(const struct iso_task *task);
bool board_must_summon(const struct iso_task *task);

// history.c
// At a call that may be matched outside.
void history_note_call(struct iso_task *task);
// Once a task with a finding is done.
void history_merge(struct iso_task *task);

// image.c
// Chooses the base, and fills in the image and its descriptor. Exits with a message on failure.
void image_load(struct resident *resident, const struct lineup *lineup, unsigned variant);

// install.c
// In a task that is stopped at a call, and is the only one of its process.
void install_agent(struct iso_task *task);

// patch.c
// So that the call at which the task is stopped does not stop again, if that can be done.
void patch_site(struct iso_task *task, uint64_t site);

// route.c
extern const struct iso_split route_split;

// signals.c
void serve_signal_point(struct iso_task *task);

// tables.c
void tables_publish_descriptors(struct iso_task *task);
void tables_note_cookie(struct iso_task *task, uint64_t token);
void tables_note_number(struct iso_task *task);
// Looks a cookie up, and keeps it for the agent.
uint64_t tables_cookie(struct iso_task *task, uint64_t token);

// tickets.c
// As in struct iso_split.
bool tickets_catch_up(struct iso_task *task);
// Lets the tasks that are catching up look again.
void tickets_wake(const struct run *run);
// Those of a variant's calls outside.
void tickets_publish(const struct run *run, unsigned variant);
// What the leader's thread did while this follower's was dying is beyond checking.
void tickets_write_off(const struct iso_task *task);

// x86.c
// Points the segment register that the program does not use at the desk, in `task->registers`.
bool x86_set_desk(struct iso_task *task, uint64_t desk);

#endif
