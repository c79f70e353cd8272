// A lock-step call waits until the followers have matched all earlier asynchronous calls. This is
// the monitor's part in that, where the one is made outside and the others inside, or the reverse.
#include "board.h"

static bool await_follower(struct iso_task *task, unsigned follower, unsigned index) {
    const struct run *run = task->run;
    struct agent_slot *slot = slot_in(run, follower, index);
    uint32_t last = slot_in(run, ISO_LEADER, index)->tickets;
    for (uint64_t waited_ms = 0; agent_is_before(slot->tickets, last);) {
        if (task->has_ended || (run->lineup->lag_ms && waited_ms >= run->lineup->lag_ms))
            return false;
        slot->awaited = last;
        board_wake_followers(run, index);
        task->inprocess.awaits_tickets = true;
        if (agent_is_before(slot->tickets, last) && !fiber_sleep(fiber_now_ms() + AGENT_DOZE_MS) &&
            !run_is_suspended(run))
            waited_ms += AGENT_DOZE_MS;
        task->inprocess.awaits_tickets = false;
    }
    return true;
}

// The thread's own calls need no wait: its twins come outside only after them.
bool tickets_catch_up(struct iso_task *task) {
    const struct board *board = task->run->board;
    for (unsigned index = 0; index < board->place_count; index++) {
        const struct place *place = &board->places[index];
        for (unsigned i = 1; i < task->run->lineup->count; i++)
            if (place->users > 0 && place != task->inprocess.place &&
                !await_follower(task, i, index))
                return false;
    }
    return true;
}

void tickets_wake(const struct run *run) {
    const struct iso_task *task;
    LIST_FOREACH(task, &run->tasks, link)
    if (task->inprocess.awaits_tickets)
        fiber_wake(task->fiber);
}

void tickets_publish(const struct run *run, unsigned variant) {
    struct agent_arena *arena = run->board->residents[variant].arena;
    uint32_t before = arena->tickets, reached = (uint32_t)run->variants[variant].core.order.reached;
    if (reached == before)
        return;
    arena->tickets = reached;
    if (variant != ISO_LEADER &&
        agent_passes(before, reached, run->board->residents[ISO_LEADER].arena->awaited))
        board_wake(&arena->tickets);
}

void tickets_write_off(const struct iso_task *task) {
    struct agent_slot *slot = slot_of(task);
    slot->tickets = slot_in(task->run, ISO_LEADER, task->inprocess.place->index)->tickets;
    board_wake(&slot->tickets);
    tickets_wake(task->run);
}
