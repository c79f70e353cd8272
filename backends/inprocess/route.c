// Which engine takes a call that has stopped at the monitor, and the agent's own calls.
//
// The leader decides, and each follower goes where it has gone. A wrong word from a corrupted agent
// can only send a call into that agent, whose gate admits nothing but in-process calls.
#include <errno.h>
#include <stdlib.h>
#include <string.h>

#include "board.h"
#include "messages.h"
#include "testimony.h"
#include "text.h"

bool inprocess_is_inside(const struct iso_task *task) {
    return task->process->inprocess.agent == AGENT_PRESENT &&
           agent_offset(task, &task->registers) < resident_of(task)->image.code_end;
}

static bool is_at_gate(const struct iso_task *task) {
    return inprocess_is_inside(task) &&
           agent_offset(task, &task->registers) == resident_of(task)->image.gate_return;
}

// Before the first clone too, since the agent's descriptors must pass no other thread.
static bool needs_agent(const struct iso_task *task) {
    const struct iso_rule *rule = &task->thread.rule;
    return task->process->inprocess.agent == AGENT_ABSENT &&
           (rule->is_in_process || rule->hook == ISO_HOOK_CLONE);
}

static bool is_elsewhere(struct iso_task *task) {
    const struct iso_rule *rule = &task->thread.rule;
    if (task->inprocess.place && !task->has_ended)
        history_note_call(task);
    if (!task->has_ended && needs_agent(task))
        return true;
    if (!task->inprocess.place || task->process->inprocess.agent == AGENT_BARRED)
        return false;
    if (!task->is_leader)
        return board_has_call_for(task) ||
               (rule->is_in_process && !task->has_ended && !board_is_leader_ahead(task));
    bool has_declined = atomic_exchange(&slot_of(task)->has_declined, false);
    return rule->is_in_process && (is_at_gate(task) || (!has_declined && !board_must_summon(task)));
}

const struct iso_split route_split = {
    .is_elsewhere = is_elsewhere, .catch_up = tickets_catch_up, .note_cookie = tables_note_cookie};

bool inprocess_is_behind(const struct iso_task *task) {
    return !task->is_leader && task->inprocess.place && board_is_leader_ahead(task) &&
           board_has_call_for(task);
}

static void send_inside(struct iso_task *task) {
    struct agent_arrival arrival = {arch_instruction_pointer(&task->registers) - AGENT_CALL_SIZE,
                                    true, task->call.audit_arch};
    if (task->thread.rule.is_in_process) {
        tables_note_number(task);
        patch_site(task, arrival.site);
    }
    const struct resident *resident = resident_of(task);
    struct arch_registers registers = task->registers;
    arch_set_result(&registers, task->call.number);
    arch_set_instruction_pointer(&registers, resident->base + resident->image.enter_sent);
    arch_skip(&registers);
    arch_write(task->pid, &registers);
    if (!put_into(task, desk_of(task) + AGENT_DESK_SITE, &arrival, sizeof arrival))
        task_terminate(task); // it has unmapped its agent
    task_release(task);
}

void inprocess_hand_over(struct iso_task *task) {
    const struct iso_signal none = {0};
    if (task->process->inprocess.agent == AGENT_ABSENT) {
        install_agent(task);
        task_postpone(task, &none);
    } else if (task->is_leader && is_at_gate(task)) {
        task_finish(task, -EINTR, &none); // the agent then hands the call back
    } else {
        send_inside(task);
    }
}

static void log_for_agent(struct iso_task *task, uint64_t address) {
    char line[2 * ISO_LINE_SIZE];
    bool is_fault = false;
    line[iso_read_text(&task->memory, address, line, sizeof line - 1, &is_fault)] = '\0';
    iso_make_printable(line, false);
    tell(EVENT_REFUSAL, "%s", line);
}

// The agent counts its calls apart, so they are added in the end.
static void take_testimony(struct iso_task *task, uint64_t address, uint64_t size) {
    struct iso_thread *thread = &task->thread;
    struct iso_testimony *testimony = calloc(1, sizeof *testimony);
    uint8_t *packed = thread->scratch.native;
    thread->has_finding = testimony && size <= sizeof thread->scratch.native &&
                          get_from(task, address, packed, size) &&
                          iso_unpack_testimony(testimony, thread->id, packed, size) &&
                          testimony->has_finding;
    if (thread->has_finding) {
        task->inprocess.has_testified = true;
        thread->finding = testimony->finding;
        thread->finding.sequence = thread->sequence;
        thread->finding.peer = task->is_leader;
    }
    free(testimony);
    thread->is_stopped = true;
    run_abort(task->run, thread->id);
}

static int64_t answer(struct iso_task *task, const uint64_t *words) {
    struct iso_process *process = &task->process->core;
    uint64_t token = 0;
    switch (words[0]) {
    case AGENT_ASK_CLASS:
        return (int64_t)(iso_descriptor_class(&process->descriptors, process->variant->backend,
                                              task, (int)words[1]) >>
                         32);
    case AGENT_ASK_COOKIE:
        get_from(task, words[1], &token, sizeof token);
        put_into(task, words[1], &(uint64_t){tables_cookie(task, token)}, sizeof token);
        return 0;
    case AGENT_ASK_LOG:
        log_for_agent(task, words[1]);
        return 0;
    case AGENT_ASK_ABORT:
        run_abort(task->run, task->thread.id);
        return 0;
    case AGENT_ASK_WAKE:
        tickets_wake(task->run);
        return 0;
    case AGENT_ASK_TESTIFY:
        take_testimony(task, words[1], words[2]);
        return 0;
    default:
        return -ENOSYS;
    }
}

// The task is kept off the core only while it is woken, and no call can look at it meanwhile. One
// that has no other core, perhaps because it stops so often, stays.
static void finish_elsewhere(struct iso_task *task, uint64_t core) {
    cpu_set_t own, others;
    bool moves = !task->run->placement.holds && sched_getaffinity(task->pid, sizeof own, &own) == 0;
    if (moves) {
        others = own;
        CPU_CLR((size_t)core, &others);
        moves = sched_setaffinity(task->pid, sizeof others, &others) == 0;
    }
    task_finish(task, 0, &(struct iso_signal){0});
    if (moves)
        sched_setaffinity(task->pid, sizeof own, &own);
}

bool inprocess_answer(struct iso_task *task) {
    if (task->call.number != AGENT_ASK || !inprocess_is_inside(task))
        return false;
    if (agent_offset(task, &task->registers) == resident_of(task)->image.signal_return) {
        serve_signal_point(task);
        return true;
    }
    if (task->call.words[0] == AGENT_ASK_MOVE) {
        finish_elsewhere(task, task->call.words[1]);
        return true;
    }
    int64_t result = answer(task, task->call.words);
    if (!task->thread.is_stopped)
        task_finish(task, result, &(struct iso_signal){0});
    return true;
}
