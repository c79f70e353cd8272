// The arenas, their slots, and what the monitor tells the agents through them.
#include "board.h"

#include <errno.h>
#include <fcntl.h>
#include <linux/futex.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "heap.h"
#include "messages.h"
#include "proc.h"

void inprocess_check(const struct lineup *lineup) {
    const struct options *options = lineup->options;
    if (options->command != COMMAND_RUN)
        fail(EXIT_CANNOT_START, "--backend inprocess goes only with run");
    for (unsigned i = 0; i < options->program_count; i++)
        if (url_is_one(options->programs[i]))
            fail(EXIT_CANNOT_START, "%s: --backend inprocess takes only variants on this machine",
                 options->programs[i]);
    if (!arch_can_run(ISO_ABI_X86_64))
        fail(EXIT_CANNOT_START, "--backend inprocess needs a monitor for x86_64");
    if (!options->agents[ISO_ABI_X86_64])
        fail(EXIT_CANNOT_START,
             "--backend inprocess needs the isocall command, which builds its agents");
}

// A mapping through the second descriptor can never be made writable.
static void create_arena(struct resident *resident, unsigned variant) {
    size_t size = agent_arena_size(variant);
    int file = resident->memory = memfd_create("isocall-arena", MFD_CLOEXEC | MFD_ALLOW_SEALING);
    bool is_made = file >= 0 && ftruncate(file, (off_t)size) == 0 &&
                   fcntl(file, F_ADD_SEALS, F_SEAL_SHRINK | F_SEAL_GROW | F_SEAL_SEAL) == 0 &&
                   (resident->memory_to_read =
                        open(proc_descriptor(getpid(), file).text, O_RDONLY | O_CLOEXEC)) >= 0 &&
                   (resident->arena = mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_SHARED, file,
                                           0)) != MAP_FAILED;
    if (!is_made)
        fail(EXIT_CANNOT_START, "cannot create the variants' shared memory: %s", strerror(errno));
}

void inprocess_open(struct run *run) {
    if (run->lineup->options->backend != BACKEND_INPROCESS)
        return;
    run->board = heap_or_exit(calloc(1, sizeof *run->board));
    for (unsigned i = 0; i < run->lineup->count; i++) {
        image_load(&run->board->residents[i], run->lineup, i);
        create_arena(&run->board->residents[i], i);
    }
    run->split = &route_split;
}

void inprocess_close(struct run *run) {
    for (unsigned i = 0; run->board && i < run->lineup->count; i++) {
        const struct resident *resident = &run->board->residents[i];
        munmap(resident->arena, agent_arena_size(i));
        close(resident->code);
        close(resident->memory);
        close(resident->memory_to_read);
    }
    free(run->board);
}

void board_wake(_Atomic uint32_t *futex) {
    syscall(SYS_futex, futex, FUTEX_WAKE, INT_MAX, NULL, NULL, 0);
}

static void ring(struct agent_slot *slot) {
    atomic_fetch_add(&slot->bell, 1);
    board_wake(&slot->bell);
}

void board_wake_followers(const struct run *run, unsigned index) {
    for (unsigned i = 1; i < run->lineup->count; i++) {
        if (slot_in(run, i, index)->rest != AGENT_AWAKE) {
            ring(slot_in(run, ISO_LEADER, index));
            return;
        }
    }
}

// A store takes the cache line from those who spin on it, even if it changes nothing.
static bool update(_Atomic uint32_t *word, uint32_t value) {
    bool is_new = *word != value;
    if (is_new)
        *word = value;
    return is_new;
}

// Positions and tickets go on from where the last thread left them, since others may be waiting.
static void reset_slots(const struct run *run, unsigned index) {
    const struct agent_slot *leader = slot_in(run, ISO_LEADER, index);
    for (unsigned i = 0; i < run->lineup->count; i++) {
        struct agent_slot *slot = slot_in(run, i, index);
        slot->consumed = leader->written;
        slot->tickets = leader->tickets;
        slot->steps = slot->has_declined = slot->is_summoned = slot->is_gone = 0;
        slot->rest = AGENT_AWAKE;
        slot->counts = (struct iso_counts){0};
    }
}

static struct place *take_place(struct iso_task *leader) {
    struct board *board = leader->run->board;
    unsigned index = 0;
    while (index < AGENT_SLOTS && board->places[index].users > 0)
        index++;
    if (index == AGENT_SLOTS)
        return NULL;
    reset_slots(leader->run, index);
    if (index == board->place_count)
        board->residents[ISO_LEADER].arena->slot_count = ++board->place_count;
    board->places[index] = (struct place){.index = index, .leader = leader};
    return &board->places[index];
}

void inprocess_link(struct iso_task *task) {
    if (!task->run->board)
        return;
    const struct iso_task *leader = task_twin(task->run, ISO_LEADER, task->thread.id);
    struct place *place = task->is_leader ? take_place(task) : leader->inprocess.place;
    task->inprocess.place = place;
    if (place)
        place->users++;
}

static uint32_t steps_of(const struct iso_task *task) {
    const struct iso_thread *thread = &task->thread;
    return (uint32_t)(thread->sequence - thread->has_open_call + thread->signals);
}

bool board_must_summon(const struct iso_task *task) {
    return task->process->held_count > 0 || task->inprocess.place->has_lost_follower;
}

static void publish_leader(const struct iso_task *task) {
    update(&slot_of(task)->is_summoned, board_must_summon(task));
    if (update(&slot_of(task)->steps, steps_of(task)))
        board_wake_followers(task->run, task->inprocess.place->index);
}

void inprocess_publish(struct iso_task *task) {
    if (!task->run->board)
        return;
    if (task->process->inprocess.agent == AGENT_PRESENT)
        tables_publish_descriptors(task);
    tickets_publish(task->run, variant_of(task));
    if (!task->inprocess.place)
        return;
    update(&slot_of(task)->has_threads, task->process->core.has_threads);
    if (task->is_leader)
        publish_leader(task);
    else
        update(&slot_of(task)->steps, steps_of(task));
}

void inprocess_publish_run(struct run *run) {
    const struct board *board = run->board;
    for (unsigned i = 0; board && i < run->lineup->count; i++) {
        tickets_publish(run, i);
        update(&board->residents[i].arena->is_suspended, run_is_suspended(run));
    }
    for (unsigned i = 0; board && i < board->place_count; i++)
        if (board->places[i].leader)
            publish_leader(board->places[i].leader);
}

// The leader's twin comes outside, where the engine can tell what the end means.
void inprocess_note_end(struct iso_task *task) {
    struct place *place = task->inprocess.place;
    if (!place)
        return;
    slot_of(task)->is_gone = true;
    ring(slot_of(task));
    place->has_lost_follower |= !task->is_leader;
    if (!task->is_leader && place->leader)
        inprocess_summon(place->leader);
}

static void add_counts(struct iso_counts *sum, const struct iso_counts *counts) {
    sum->lockstep_calls += counts->lockstep_calls;
    sum->async_calls += counts->async_calls;
    sum->in_process_calls += counts->in_process_calls;
    sum->replicated_bytes += counts->replicated_bytes;
    sum->round_trips += counts->round_trips;
}

void inprocess_unlink(struct iso_task *task) {
    struct place *place = task->inprocess.place;
    if (!place)
        return;
    inprocess_note_end(task);
    struct agent_slot *slot = slot_of(task);
    task->inprocess.calls = slot->counts.in_process_calls;
    if (task->thread.has_finding)
        history_merge(task);
    if (task->is_leader) {
        add_counts(&task->process->variant->core.counts, &slot->counts);
        place->leader = NULL;
    } else if (!task->run->is_aborted) {
        tickets_write_off(task);
    }
    place->users--;
    task->inprocess.place = NULL;
}

bool board_has_call_for(const struct iso_task *task) {
    unsigned index = task->inprocess.place->index;
    const struct agent_arena *arena = task->run->board->residents[ISO_LEADER].arena;
    uint32_t position = slot_of(task)->consumed;
    if (position == arena->slots[index].written)
        return false;
    struct agent_record record;
    size_t at = position % AGENT_DATA_RING / sizeof record * sizeof record;
    memcpy(&record, arena->rings + ((size_t)index * AGENT_DATA_RING) + at, sizeof record);
    return record.steps == slot_of(task)->steps;
}

bool board_is_leader_ahead(const struct iso_task *task) {
    const struct iso_task *leader = task->inprocess.place->leader;
    return !leader || leader->has_ended || agent_is_before(steps_of(task), steps_of(leader));
}
