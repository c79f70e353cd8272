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

static enum iso_flow screen_input(struct iso_stream *stream, const struct iso_item *item) {
    struct iso_thread *thread = ((struct broadcast *)stream)->thread;
    iso_record_add(iso_current(thread), item);
    iso_screen_item(thread, item);
    return item->type == ISO_TYPE_BYTES ? ISO_FLOW_NEXT_ARGUMENT : ISO_FLOW_MORE;
}

static enum iso_flow broadcast_item(struct iso_stream *stream, const struct iso_item *item) {
    struct iso_thread *thread = ((struct broadcast *)stream)->thread;
    if (thread->call.phase == ISO_COMPARING)
        screen_input(stream, item);
    else
        iso_note_output(thread, item);
    return send_to_all(thread, ISO_FRAME_ITEM, item) ? ISO_FLOW_MORE : ISO_FLOW_STOP;
}

static bool announce(struct iso_thread *thread) {
    struct iso_call *call = &thread->call;
    struct iso_wire_call frame;
    frame.abi = call->abi->id;
    ISO_PUT(frame.number, call->number);
    ISO_PUT(frame.operation, call->form->operation);
    ISO_PUT(frame.rule, thread->rule.index);
    for (size_t i = 0; i < iso_operation(thread)->count; i++) {
        ISO_PUT(frame.arguments[i].value, call->values[i]);
        frame.arguments[i].class = (uint8_t)(thread->subjects[ISO_MAX_ARGUMENTS + i] >> 32);
    }
    struct iso_item payload = {.size = iso_wire_call_size(call->form->operation),
                               .data = (const uint8_t *)&frame};
    if (!send_to_all(thread, ISO_FRAME_CALL, &payload))
        return false;

    bool is_compared = thread->rule.tier != ISO_TIER_NONE;
    struct broadcast broadcast = {.stream.put = is_compared ? broadcast_item : screen_input,
                                  .thread = thread};
    if (is_compared || iso_operation(thread)->needs_screening || iso_variant(thread)->trace)
        iso_put_inputs(call, &broadcast.stream);
    flush_all(thread);
    return !thread->is_stopped;
}

// Returns the payload of a follower's answer to this call, or NULL.
static const void *await_answer(struct iso_thread *thread, unsigned peer,
                                enum iso_frame_kind kind) {
    const struct iso_frame *frame = &thread->frame;
    // An earlier one is for a call that the variant died in.
    do {
        if (!iso_receive(thread, peer, ISO_WAIT_LAG))
            return NULL;
    } while (frame->sequence < thread->sequence);
    if (frame->kind == kind && frame->sequence == thread->sequence)
        return frame->payload;
    iso_reject_frame(thread, peer);
    return NULL;
}

// Lowers `capacity` to the smallest that a follower has.
static bool await_followers(struct iso_thread *thread, uint64_t *capacity) {
    for (unsigned peer = 1; peer < iso_variant(thread)->count; peer++) {
        const struct iso_wire_ack *ack = await_answer(thread, peer, ISO_FRAME_ACK);
        if (!ack)
            return false;
        *capacity = iso_min(*capacity, ISO_GET(ack->capacity));
    }
    return true;
}

// A result that does not fit one variant is the same error for all.
static bool agree_on_fit(struct iso_thread *thread) {
    struct iso_wire_fit verdict = {true};
    for (unsigned peer = 1; peer < iso_variant(thread)->count; peer++) {
        const struct iso_wire_fit *answer = await_answer(thread, peer, ISO_FRAME_FIT);
        if (!answer)
            return false;
        verdict.fits = verdict.fits && answer->fits;
    }
    if (!verdict.fits) {
        iso_log_refusal(thread, ISO_EOVERFLOW, " does not fit a follower");
        iso_replace_result(&thread->call, -ISO_EOVERFLOW);
        iso_note_result(thread, false);
    }
    bool is_sent = send_to_all(thread, ISO_FRAME_FIT, ISO_PAYLOAD(verdict));
    flush_all(thread);
    return is_sent;
}

// Leaves the result room in every follower, as far as their capacities are known.
static void limit_capacity(struct iso_thread *thread, uint64_t *words, uint64_t smallest) {
    unsigned argument = 0;
    if (!iso_find_argument(thread, ISO_KIND_CAPACITY, &argument))
        return;
    if (thread->call.form->growth && smallest <= INT32_MAX)
        smallest = (uint32_t)smallest / thread->call.form->growth;
    if (smallest < thread->call.natives[argument])
        iso_set_argument(thread, words, argument, smallest);
}

static bool run(struct iso_thread *thread, uint64_t *words) {
    struct iso_call *call = &thread->call;
    if (!iso_execute(thread, words))
        return false;
    iso_alias_result(thread);
    if (iso_operation(thread)->result.kind == ISO_KIND_NEW_FD && !iso_is_error(call->result) &&
        iso_backend(thread)->close_side_door(thread->task, (int)call->result)) {
        iso_log_refusal(thread, ISO_EACCES, ISO_REACHES_IN);
        iso_replace_result(call, -ISO_EACCES);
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
    uint64_t capacity = iso_own_capacity(thread, &argument);
    if (!announce(thread) ||
        (thread->rule.tier == ISO_TIER_HIGH && !await_followers(thread, &capacity)))
        return;
    uint64_t words[ISO_MAX_WORDS];
    __builtin_memcpy(words, call->words, sizeof words);
    limit_capacity(thread, words, capacity);

    int refusal = iso_refusal(thread);
    if (!refusal && !iso_resolve_aliases(thread, words))
        refusal = ISO_EFAULT;
    if (refusal) {
        iso_replace_result(call, -refusal);
    } else if (!run(thread, words)) {
        trace(thread);
        return;
    }
    struct iso_signal signal = {0};
    if (!refusal)
        signal = iso_backend(thread)->pending_signal(thread->task);
    iso_note_result(thread, !refusal);
    bool goes_on = send_result(thread, !refusal, &signal) &&
                   (!iso_needs_verdict(thread) || agree_on_fit(thread));
    trace(thread);
    if (goes_on)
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
