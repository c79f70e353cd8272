// The leader's side: announce a call, wait for the followers if it is lock-step, run it, and
// send the result.
#include "internal.h"
#include "wire.h"

struct broadcast {
    struct iso_stream stream;
    struct iso_thread *thread;
};

static bool send_to_all(struct iso_thread *thread, enum iso_frame_kind kind,
                        const struct iso_item *item) {
    for (unsigned peer = 1; peer < iso_variant(thread)->count; peer++) {
        if (!iso_send(thread, peer, kind, item)) {
            thread->is_stopped = true; // the followers have now been told different things
            return false;
        }
    }
    return true;
}

static void flush_all(struct iso_thread *thread) {
    for (unsigned peer = 1; peer < iso_variant(thread)->count; peer++)
        iso_flush(thread, peer);
}

static enum iso_flow broadcast_item(struct iso_stream *stream, const struct iso_item *item) {
    struct iso_thread *thread = ((struct broadcast *)stream)->thread;
    if (thread->call.phase == ISO_COMPARING)
        iso_record_add(iso_current(thread), item);
    else
        iso_note_output(thread, item);
    return send_to_all(thread, ISO_FRAME_ITEM, item) ? ISO_FLOW_MORE : ISO_FLOW_STOP;
}

static bool announce(struct iso_thread *thread) {
    struct iso_call *call = &thread->call;
    struct iso_wire_call frame;
    ISO_PUT(frame.operation, call->form->operation);
    ISO_PUT(frame.rule, thread->rule.index);
    for (size_t i = 0; i < ISO_MAX_ARGUMENTS; i++)
        ISO_PUT(frame.values[i], call->values[i]);
    if (!send_to_all(thread, ISO_FRAME_CALL, ISO_PAYLOAD(frame)))
        return false;

    struct broadcast broadcast = {.stream.put = broadcast_item, .thread = thread};
    if (thread->rule.tier != ISO_TIER_NONE)
        iso_put_inputs(call, &broadcast.stream);
    else if (iso_variant(thread)->trace)
        iso_record_inputs(iso_current(thread), call);
    flush_all(thread);
    return !thread->is_stopped;
}

// Lowers `capacity` to the smallest that a follower has.
static bool await_followers(struct iso_thread *thread, uint64_t *capacity) {
    const struct iso_frame *frame = &thread->frame;
    for (unsigned peer = 1; peer < iso_variant(thread)->count; peer++) {
        // An earlier one is for a call that the variant died in.
        do {
            if (!iso_receive(thread, peer, ISO_WAIT_LAG))
                return false;
        } while (frame->kind == ISO_FRAME_ACK && frame->sequence < thread->sequence);
        if (frame->kind != ISO_FRAME_ACK || frame->sequence != thread->sequence) {
            iso_reject_frame(thread, peer);
            return false;
        }
        const struct iso_wire_ack *ack = (const void *)frame->payload;
        *capacity = iso_min(*capacity, ISO_GET(ack->capacity));
    }
    return true;
}

static void fail_call(struct iso_thread *thread, int error) {
    thread->call.native_result = iso_native_error(thread, error);
    thread->call.result = -error;
}

static bool run(struct iso_thread *thread, uint64_t *words) {
    struct iso_call *call = &thread->call;
    if (!iso_execute(thread, words))
        return false;
    if (iso_operation(thread)->result.kind == ISO_KIND_NEW_FD && !iso_is_error(call->result) &&
        iso_backend(thread)->close_side_door(thread->task, (int)call->result)) {
        iso_log_refusal(thread, ISO_EACCES, " reaches into a monitor or a variant");
        fail_call(thread, ISO_EACCES);
    }
    return true;
}

static bool send_result(struct iso_thread *thread, bool has_run, const struct iso_signal *signal) {
    struct iso_call *call = &thread->call;
    struct iso_wire_result frame = {.has_run = has_run};
    // An address is the leader's secret, and no use to a follower, which runs the call itself.
    bool is_shared = thread->rule.run == ISO_RUN_LEADER || iso_is_error(call->result);
    ISO_PUT(frame.result, is_shared ? (uint64_t)call->result : 0);
    ISO_PUT(frame.signal, iso_to_canonical(call, ISO_SET_SIGNAL, (uint64_t)signal->number));
    ISO_PUT(frame.signal_code, (uint64_t)signal->code);
    ISO_PUT(frame.sender, (uint64_t)signal->sender);
    ISO_PUT(frame.sender_uid, (uint64_t)signal->sender_uid);
    if (!send_to_all(thread, ISO_FRAME_RESULT, ISO_PAYLOAD(frame)))
        return false;

    struct broadcast broadcast = {.stream.put = broadcast_item, .thread = thread};
    if (has_run && thread->rule.run == ISO_RUN_LEADER)
        iso_put_outputs(call, &broadcast.stream);
    flush_all(thread);
    return !thread->is_stopped;
}

static void trace(struct iso_thread *thread) {
    if (iso_variant(thread)->trace)
        iso_variant(thread)->trace(thread->task, iso_current(thread));
}

void iso_lead_call(struct iso_thread *thread) {
    struct iso_call *call = &thread->call;
    unsigned argument = 0;
    uint64_t capacity = iso_own_capacity(thread, &argument), smallest = capacity;
    if (!announce(thread) ||
        (thread->rule.tier == ISO_TIER_HIGH && !await_followers(thread, &smallest)))
        return;
    uint64_t words[ISO_MAX_WORDS];
    __builtin_memcpy(words, call->words, sizeof words);
    if (smallest < capacity && argument < iso_operation(thread)->count)
        iso_set_word(thread, words, argument, smallest);

    int refusal = iso_refusal(thread);
    if (refusal) {
        fail_call(thread, refusal);
    } else if (!run(thread, words)) {
        trace(thread);
        return;
    }
    struct iso_signal signal = {0};
    if (!refusal)
        signal = iso_backend(thread)->pending_signal(thread->task);
    iso_note_result(thread, !refusal);
    trace(thread);
    if (send_result(thread, !refusal, &signal))
        iso_backend(thread)->finish(thread->task, call->native_result, &signal);
}

void iso_lead_end(struct iso_thread *thread) {
    struct iso_wire_end frame = {.by_signal = thread->end.by_signal};
    ISO_PUT(frame.code, (uint64_t)thread->end.code);
    thread->sequence++;
    uint64_t unused = 0;
    if (!send_to_all(thread, ISO_FRAME_END, ISO_PAYLOAD(frame)))
        return;
    flush_all(thread);
    await_followers(thread, &unused);
}
