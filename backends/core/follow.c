// A follower's side: compare its call with the leader's, then take over the leader's result.
#include "internal.h"
#include "wire.h"

struct follower {
    struct iso_stream stream;
    struct iso_thread *thread;
    struct iso_progress progress;
};

static struct iso_end leaders_end(const struct iso_thread *thread) {
    const struct iso_wire_end *frame = (const void *)thread->frame.payload;
    return (struct iso_end){frame->by_signal, (int32_t)ISO_GET(frame->code)};
}

static void diverge_on_end(struct iso_thread *thread) {
    struct iso_finding *finding = iso_diverge(thread, ISO_LEADER, "the leader ended alone");
    iso_side_ended(&finding->other, leaders_end(thread));
}

static bool is_expected(struct iso_thread *thread, enum iso_frame_kind kind) {
    if (thread->frame.kind == kind && thread->frame.sequence == thread->sequence)
        return true;
    if (thread->frame.kind == ISO_FRAME_END)
        diverge_on_end(thread);
    else
        iso_reject_frame(thread, ISO_LEADER);
    return false;
}

static bool expect(struct iso_thread *thread, enum iso_frame_kind kind,
                   enum iso_patience patience) {
    return iso_receive(thread, ISO_LEADER, patience) && is_expected(thread, kind);
}

// Starts the record of the leader's call from its frame.
static bool read_call(struct iso_thread *thread) {
    const struct iso_wire_call *frame = (const void *)thread->frame.payload;
    unsigned operation = (unsigned)ISO_GET(frame->operation);
    if (operation >= ISO_OP_COUNT || thread->frame.item.size != iso_wire_call_size(operation)) {
        iso_reject_frame(thread, ISO_LEADER);
        return false;
    }
    uint64_t values[ISO_MAX_ARGUMENTS] = {0};
    for (size_t i = 0; i < iso_operations[operation].count; i++)
        values[i] = ISO_GET(frame->arguments[i].value);
    iso_record_start(&thread->theirs, operation, values);
    if (operation == ISO_OP_UNKNOWN && frame->abi < ISO_ABI_COUNT)
        thread->theirs.syscall =
            iso_syscall_name(iso_abis[frame->abi], (uint32_t)ISO_GET(frame->number));
    thread->theirs_sequence = thread->sequence;
    return true;
}

// The run is already stopping, so there is time to read on and show both calls whole.
static void complete_finding(struct iso_thread *thread) {
    uint64_t sequence = thread->frame.sequence;
    while (iso_receive(thread, ISO_LEADER, ISO_WAIT_BRIEFLY) &&
           thread->frame.kind == ISO_FRAME_ITEM && thread->frame.sequence == sequence)
        iso_record_add(&thread->theirs, &thread->frame.item);
    iso_side_called(&thread->finding.other, &thread->theirs);
}

static enum iso_flow compare_item(struct iso_stream *stream, const struct iso_item *own) {
    struct follower *follower = (struct follower *)stream;
    struct iso_thread *thread = follower->thread;
    const struct iso_item *theirs = &thread->frame.item;
    iso_record_add(iso_current(thread), own);
    if (!expect(thread, ISO_FRAME_ITEM, ISO_WAIT_FOREVER))
        return ISO_FLOW_STOP;
    iso_record_add(&thread->theirs, theirs);
    if (!iso_items_equal(own, theirs)) {
        iso_diverge_on_item(thread, own, theirs, &follower->progress);
        return ISO_FLOW_STOP;
    }
    struct iso_progress *progress = &follower->progress;
    progress->offset = own->is_last ? 0 : progress->offset + own->size;
    if (own->size >= ISO_CONTEXT)
        __builtin_memcpy(progress->before, own->data + own->size - ISO_CONTEXT, ISO_CONTEXT);
    return ISO_FLOW_MORE;
}

static bool compare_values(struct iso_thread *thread, bool has_same_rule) {
    unsigned operation = thread->call.form->operation;
    if (operation == ISO_OP_FOREIGN || thread->theirs.operation == ISO_OP_FOREIGN) {
        iso_diverge(thread, ISO_LEADER, "a variant used another ABI's entry point");
    } else if (operation != thread->theirs.operation) {
        iso_diverge(thread, ISO_LEADER, "the variants made different calls");
    } else if (thread->rule.tier != ISO_TIER_NONE || !has_same_rule) {
        unsigned argument = 0, count = iso_operation(thread)->count;
        while (argument < count && thread->call.values[argument] == thread->theirs.values[argument])
            argument++;
        if (argument < count)
            iso_diverge_on_value(thread, argument);
        else if (!has_same_rule)
            iso_diverge(thread, ISO_LEADER, "the policy treats the two calls differently");
    }
    return !thread->is_stopped;
}

static void adopt_classes(struct iso_thread *thread, const struct iso_wire_call *frame) {
    for (size_t i = 0; i < iso_operations[thread->theirs.operation].count; i++) {
        thread->subjects[ISO_MAX_ARGUMENTS + i] = (uint64_t)frame->arguments[i].class << 32;
        if (frame->arguments[i].class)
            iso_pick_rule(thread);
    }
}

static bool match(struct iso_thread *thread) {
    if (!expect(thread, ISO_FRAME_CALL, ISO_WAIT_LAG) || !read_call(thread))
        return false;
    const struct iso_wire_call *frame = (const void *)thread->frame.payload;
    adopt_classes(thread, frame);
    struct follower follower = {.stream.put = compare_item, .thread = thread};
    if (compare_values(thread, ISO_GET(frame->rule) == thread->rule.index) &&
        (thread->rule.tier == ISO_TIER_NONE ||
         iso_put_inputs(&thread->call, &follower.stream) == ISO_OK))
        return true;
    if (thread->has_finding && !thread->finding.other.call[0])
        complete_finding(thread);
    return false;
}

static bool answer(struct iso_thread *thread, enum iso_frame_kind kind,
                   const struct iso_item *payload) {
    bool is_sent = iso_send(thread, ISO_LEADER, kind, payload);
    iso_flush(thread, ISO_LEADER);
    return is_sent;
}

static bool acknowledge(struct iso_thread *thread, uint64_t capacity) {
    struct iso_wire_ack frame;
    ISO_PUT(frame.capacity, capacity);
    return answer(thread, ISO_FRAME_ACK, ISO_PAYLOAD(frame));
}

static bool agree_on_fit(struct iso_thread *thread, bool fits) {
    struct iso_wire_fit frame = {fits};
    if (!answer(thread, ISO_FRAME_FIT, ISO_PAYLOAD(frame)) ||
        !expect(thread, ISO_FRAME_FIT, ISO_WAIT_FOREVER))
        return false;
    if (!fits || !((const struct iso_wire_fit *)thread->frame.payload)->fits)
        iso_replace_result(&thread->call, -ISO_EOVERFLOW);
    return true;
}

static bool get_output(struct iso_stream *stream, struct iso_item *item) {
    struct iso_thread *thread = ((struct follower *)stream)->thread;
    if (!expect(thread, ISO_FRAME_ITEM, ISO_WAIT_FOREVER))
        return false;
    *item = thread->frame.item;
    iso_note_output(thread, item);
    return !thread->is_stopped;
}

// Gives the call its result. False if it has none, because the run or the variant has ended.
static bool take_result(struct iso_thread *thread, int64_t result, bool has_run) {
    struct iso_call *call = &thread->call;
    if (!has_run) {
        iso_replace_result(call, result);
        return true;
    }
    if (thread->rule.run == ISO_RUN_ALL) {
        uint64_t words[ISO_MAX_WORDS];
        __builtin_memcpy(words, call->words, sizeof words);
        return iso_execute(thread, words);
    }
    struct follower follower = {.stream.get = get_output, .thread = thread};
    enum iso_status status = iso_deliver(call, result, &follower.stream);
    if ((status == ISO_OK || status == ISO_UNFIT) && iso_needs_verdict(thread))
        return agree_on_fit(thread, status == ISO_OK);
    // Memory that is gone because the variant died is no fault of its pointers.
    if (status != ISO_OK && status != ISO_STOPPED && iso_backend(thread)->is_alive(thread->task))
        iso_diverge_on_result(thread, status);
    return status == ISO_OK;
}

// The signal may be one that only the call's own mask lets through.
static void take_signal_under_mask(struct iso_thread *thread, const struct iso_signal *signal) {
    const struct iso_operation *operation = iso_operation(thread);
    const struct iso_call *call = &thread->call;
    if (!signal->number || thread->rule.run != ISO_RUN_LEADER || !iso_is_interruption(call->result))
        return;
    for (unsigned i = 0; i < operation->count; i++) {
        const struct iso_type *type = &iso_types[operation->arguments[i].type];
        if (type->is_scalar && type->fields[0].kind == ISO_KIND_WAIT_MASK && call->natives[i])
            iso_backend(thread)->wait_under_mask(thread->task, call->natives[i], signal);
    }
}

static bool may_end_caller(const struct iso_thread *thread) {
    return thread->rule.hook == ISO_HOOK_SIGNAL ||
           iso_operation(thread)->result.kind == ISO_KIND_NEVER;
}

// The leader ended inside a call that is meant to end it, so this variant goes the same way.
static void end_like_leader(struct iso_thread *thread) {
    thread->frame.is_held = true;
    thread->has_open_call = false;
    if (thread->rule.run == ISO_RUN_ALL)
        iso_backend(thread)->release(thread->task);
    else
        iso_backend(thread)->terminate(thread->task); // no other signal cuts a call short
}

void iso_follow_call(struct iso_thread *thread) {
    unsigned argument = 0;
    thread->has_open_call = true;
    if (!match(thread) ||
        (thread->rule.tier == ISO_TIER_HIGH &&
         !acknowledge(thread, iso_own_capacity(thread, &argument))) ||
        !iso_receive(thread, ISO_LEADER, ISO_WAIT_FOREVER))
        return;
    if (thread->frame.kind == ISO_FRAME_END && may_end_caller(thread)) {
        end_like_leader(thread);
        return;
    }
    if (!is_expected(thread, ISO_FRAME_RESULT))
        return;

    const struct iso_wire_result *frame = (const void *)thread->frame.payload;
    bool has_run = frame->has_run;
    int64_t result = (int64_t)ISO_GET(frame->result);
    struct iso_signal signal = {
        .number = (int32_t)iso_to_native(&thread->call, ISO_SET_SIGNAL, ISO_GET(frame->signal)),
        .code = (int32_t)ISO_GET(frame->signal_code),
        .sender = (int32_t)ISO_GET(frame->sender),
        .sender_uid = (int32_t)ISO_GET(frame->sender_uid),
    };
    if (!has_run && !iso_is_error(result)) {
        iso_reject_frame(thread, ISO_LEADER);
        return;
    }
    if (!take_result(thread, result, has_run))
        return;
    iso_note_result(thread, has_run);
    thread->has_open_call = false;
    if (thread->is_stopped)
        return;
    take_signal_under_mask(thread, &signal);
    iso_backend(thread)->finish(thread->task, thread->call.native_result, &signal);
}

void iso_follow_end(struct iso_thread *thread) {
    if (thread->has_open_call) {
        struct iso_finding *finding = iso_diverge(thread, ISO_LEADER, "one variant ended alone");
        iso_side_called(&finding->other, iso_current(thread));
        return;
    }
    thread->sequence++;
    if (!iso_receive(thread, ISO_LEADER, ISO_WAIT_LAG))
        return;
    if (thread->frame.kind == ISO_FRAME_CALL) {
        if (read_call(thread)) {
            iso_diverge(thread, ISO_LEADER, "one variant ended alone");
            complete_finding(thread);
        }
    } else if (is_expected(thread, ISO_FRAME_END)) {
        struct iso_end end = leaders_end(thread);
        if (end.by_signal == thread->end.by_signal && end.code == thread->end.code)
            acknowledge(thread, 0);
        else
            iso_side_ended(
                &iso_diverge(thread, ISO_LEADER, "the variants ended differently")->other, end);
    }
}
