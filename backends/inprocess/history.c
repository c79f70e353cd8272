// A finding knows only the calls of the engine that has made it. This adds the other's.
#include <string.h>

#include "board.h"
#include "describe.h"
#include "internal.h"

static uint64_t *calls_before(struct iso_task *task, uint64_t sequence) {
    return &task->inprocess.calls_before[sequence % ISO_COUNT(task->inprocess.calls_before)];
}

void history_note_call(struct iso_task *task) {
    const struct iso_thread *thread = &task->thread;
    *calls_before(task, thread->sequence + !thread->has_open_call) =
        slot_of(task)->counts.in_process_calls;
}

// From the latest call backwards. Those that only the agent remembers are just counted.
void history_merge(struct iso_task *task) {
    struct iso_finding *finding = &task->thread.finding;
    bool is_agents = task->inprocess.has_testified;
    uint64_t outside = finding->sequence - (!is_agents && finding->sequence > 0);
    uint64_t inside = task->inprocess.calls - (is_agents && task->inprocess.calls > 0);
    unsigned remembered = is_agents ? finding->history_count : 0, first = ISO_HISTORY;
    char lines[ISO_HISTORY][ISO_LINE_SIZE];
    while (first > 0 && (outside > 0 || inside > 0)) {
        uint64_t earlier = outside > 0 ? *calls_before(task, outside) : 0;
        struct iso_text text = iso_text_in(lines[--first], ISO_LINE_SIZE);
        if (inside <= earlier) {
            iso_describe_call(&text, iso_history(&task->thread, outside--));
        } else if (remembered > 0) {
            iso_text_add(&text, finding->history[--remembered]);
            inside--;
        } else {
            iso_text_add(&text, "(in-process calls: ");
            iso_text_number(&text, inside - earlier, 10);
            iso_text_add(&text, ")");
            inside = earlier;
        }
    }
    finding->history_count = ISO_HISTORY - first;
    memcpy(finding->history, lines + first, finding->history_count * sizeof *lines);
}
