// A follower compares its call with the leader's.
#include "benign.h"
#include "hint.h"
#include "wire.h"

struct comparison {
    struct iso_stream stream;
    struct iso_thread *thread;
    struct iso_progress progress;
};

// Starts the record of the leader's call from its frame.
static bool read_call(struct iso_thread *thread) {
    const struct iso_wire_call *frame = (const void *)thread->frame.payload;
    unsigned operation = (unsigned)ISO_GET(frame->operation);
    if (operation >= ISO_OP_COUNT || frame->abi >= ISO_ABI_COUNT ||
        thread->frame.item.size != iso_wire_call_size(operation)) {
        iso_reject_frame(thread, ISO_LEADER);
        return false;
    }
    uint64_t values[ISO_MAX_ARGUMENTS] = {0};
    for (size_t i = 0; i < iso_operations[operation].count; i++)
        values[i] = ISO_GET(frame->arguments[i].value);
    iso_record_start(&thread->theirs, operation, values);
    thread->leader_abi = iso_abis[frame->abi];
    if (operation == ISO_OP_UNKNOWN)
        thread->theirs.syscall =
            iso_syscall_name(thread->leader_abi, (uint32_t)ISO_GET(frame->number));
    thread->theirs_sequence = thread->sequence;
    thread->ticket = ISO_GET(frame->ticket);
    return true;
}

// The run is already stopping, so there is time to read on and show both calls whole.
static void complete_finding(struct iso_thread *thread) {
    uint64_t sequence = thread->frame.is_held ? thread->sequence : thread->frame.sequence;
    while (iso_receive(thread, ISO_LEADER, ISO_WAIT_BRIEFLY) &&
           thread->frame.kind == ISO_FRAME_ITEM && thread->frame.sequence == sequence)
        iso_record_add(&thread->theirs, &thread->frame.item);
    iso_side_called(&thread->finding.other, &thread->theirs);
}

void iso_diverge_on_call(struct iso_thread *thread, const char *reason) {
    if (!read_call(thread))
        return;
    iso_diverge(thread, ISO_LEADER, reason);
    complete_finding(thread);
}

void iso_advance(struct iso_progress *progress, const struct iso_item *item) {
    progress->offset += item->size;
    if (item->size >= ISO_CONTEXT)
        __builtin_memcpy(progress->before, item->data + item->size - ISO_CONTEXT, ISO_CONTEXT);
}

static enum iso_flow compare_item(struct iso_stream *stream, const struct iso_item *own) {
    struct comparison *comparison = (struct comparison *)stream;
    struct iso_thread *thread = comparison->thread;
    const struct iso_item *theirs = &thread->frame.item;
    iso_record_add(iso_current(thread), own);
    if (iso_is_ignored(thread, own->argument))
        return ISO_FLOW_NEXT_ARGUMENT;
    // Memory that is gone because the variant died is no fault of its pointers.
    if ((own->is_fault && iso_has_died(thread)) ||
        !iso_expect(thread, ISO_FRAME_ITEM, ISO_WAIT_FOREVER))
        return ISO_FLOW_STOP;
    iso_record_add(&thread->theirs, theirs);
    if (!iso_items_equal(own, theirs) && !iso_is_benign(thread, own, theirs)) {
        iso_diverge_on_item(thread, own, theirs, &comparison->progress);
        return ISO_FLOW_STOP;
    }
    iso_advance(&comparison->progress, own);
    if (own->is_last)
        comparison->progress.offset = 0;
    return ISO_FLOW_MORE;
}

// Whether an argument says only how much data there is, where that need not be equal.
static bool measures_data(const struct iso_thread *thread, unsigned argument) {
    unsigned data = 0;
    return (iso_rule_has(thread, ISO_BENIGN_STREAM) || iso_rule_has(thread, ISO_BENIGN_MESSAGE) ||
            iso_rule_has(thread, ISO_BENIGN_COUNTER)) &&
           iso_find_stream(thread->call.form->operation, &data) &&
           iso_operation(thread)->arguments[data].length == argument;
}

static bool compare_values(struct iso_thread *thread, bool has_same_rule) {
    for (unsigned i = 0; i < iso_operation(thread)->count; i++) {
        if (thread->call.values[i] != thread->theirs.values[i] &&
            !(has_same_rule && (iso_is_ignored(thread, i) || measures_data(thread, i)))) {
            iso_diverge_on_value(thread, i);
            if (has_same_rule)
                iso_hint_on_value(thread, i);
            return false;
        }
    }
    if (!has_same_rule)
        iso_diverge(thread, ISO_LEADER, "the policy treats the two calls differently");
    return has_same_rule;
}

// Two different calls can add to one stream, if their other arguments are as a plain write has
// them.
static bool is_same_stream(const struct iso_thread *thread, const struct iso_wire_call *frame) {
    const struct iso_record *calls[] = {&thread->theirs, iso_current((struct iso_thread *)thread)};
    bool is_same = frame->is_stream && iso_rule_has(thread, ISO_BENIGN_STREAM) &&
                   calls[0]->values[0] == calls[1]->values[0];
    for (size_t side = 0; side < ISO_COUNT(calls); side++) {
        const struct iso_operation *operation = &iso_operations[calls[side]->operation];
        unsigned data = 0;
        is_same = is_same && iso_find_stream(calls[side]->operation, &data);
        for (unsigned i = 1; is_same && i < operation->count; i++) {
            uint64_t neutral = operation->arguments[i].kind == ISO_KIND_SIGNED ? UINT64_MAX : 0;
            is_same = i == data || i == operation->arguments[data].length ||
                      calls[side]->values[i] == neutral;
        }
    }
    return is_same;
}

static bool compare_calls(struct iso_thread *thread, const struct iso_wire_call *frame) {
    unsigned operation = thread->call.form->operation;
    bool has_same_rule = ISO_GET(frame->rule) == thread->rule.index;
    if (operation == ISO_OP_FOREIGN || thread->theirs.operation == ISO_OP_FOREIGN)
        iso_diverge(thread, ISO_LEADER, "a variant used another ABI's entry point");
    else if (operation == thread->theirs.operation)
        return (has_same_rule && thread->rule.tier == ISO_TIER_NONE) ||
               compare_values(thread, has_same_rule);
    else if (!is_same_stream(thread, frame))
        iso_diverge(thread, ISO_LEADER, "the variants made different calls");
    return !thread->is_stopped;
}

static void adopt_classes(struct iso_thread *thread, const struct iso_wire_call *frame) {
    for (size_t i = 0; i < iso_operations[thread->theirs.operation].count; i++) {
        thread->subjects[ISO_MAX_ARGUMENTS + i] = (uint64_t)frame->arguments[i].class << 32;
        if (frame->arguments[i].class)
            iso_pick_rule(thread);
    }
}

static bool compare_inputs(struct iso_thread *thread, uint64_t *capacity) {
    unsigned argument = 0;
    struct comparison comparison = {.stream.put = compare_item, .thread = thread};
    *capacity = iso_own_capacity(thread, &argument);
    if (thread->rule.tier == ISO_TIER_NONE)
        return true;
    if (iso_rule_has(thread, ISO_BENIGN_STREAM) &&
        iso_find_stream(thread->call.form->operation, &argument))
        return iso_match_stream(thread, capacity);
    return iso_put_inputs(&thread->call, &comparison.stream) == ISO_OK;
}

bool iso_match(struct iso_thread *thread, uint64_t *capacity) {
    if (!read_call(thread))
        return false;
    const struct iso_wire_call *frame = (const void *)thread->frame.payload;
    adopt_classes(thread, frame);
    if (compare_calls(thread, frame) && compare_inputs(thread, capacity))
        return true;
    if (thread->has_finding && !thread->finding.other.call[0])
        complete_finding(thread);
    return false;
}
