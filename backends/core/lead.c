// The leader's side: announce a call, wait for the followers if it is lock-step, run it, and
// send the result.
#include "benign.h"
#include "hooks.h"
#include "static_files.h"
#include "wire.h"

enum {
    // Below this, programs do not size their buffers by the word.
    LARGE_CAPACITY = 8192,
};

struct broadcast {
    struct iso_stream stream;
    struct iso_thread *thread;
    struct iso_static_read read;
};

static enum iso_flow screen_input(struct iso_stream *stream, const struct iso_item *item) {
    struct iso_thread *thread = ((struct broadcast *)stream)->thread;
    iso_record_add(iso_current(thread), item);
    iso_screen_item(thread, item);
    return item->type == ISO_TYPE_BYTES ? ISO_FLOW_NEXT_ARGUMENT : ISO_FLOW_MORE;
}

static enum iso_flow broadcast_item(struct iso_stream *stream, const struct iso_item *item) {
    struct iso_thread *thread = ((struct broadcast *)stream)->thread;
    // Memory that is gone because the variant died is no fault of its pointers.
    if (item->is_fault && iso_has_died(thread))
        return ISO_FLOW_STOP;
    if (thread->call.phase != ISO_COMPARING) {
        struct iso_static_read *read = &((struct broadcast *)stream)->read;
        iso_note_output(thread, item);
        return iso_send_output(thread, read, item) ? ISO_FLOW_MORE : ISO_FLOW_STOP;
    }
    enum iso_flow flow = screen_input(stream, item);
    if (iso_is_ignored(thread, item->argument))
        return flow;
    thread->sent_bytes += item->size;
    return iso_send_to_all(thread, ISO_FRAME_ITEM, item) ? ISO_FLOW_MORE : ISO_FLOW_STOP;
}

static uint64_t source_bit(const struct iso_thread *thread) {
    return UINT64_C(1) << (thread->call.values[0] % 64);
}

// An asynchronous result could be too big for a follower, unless all have had this capacity before.
static bool is_unfamiliar(const struct iso_thread *thread, uint64_t capacity) {
    if (capacity == UINT64_MAX || !iso_variant(thread)->has_narrow_variant)
        return false;
    if (thread->uneven_sources & source_bit(thread))
        return true;
    for (size_t i = 0; i < ISO_COUNT(thread->familiar_capacities); i++)
        if (thread->familiar_capacities[i] == capacity)
            return false;
    return capacity >= LARGE_CAPACITY;
}

static bool announce(struct iso_thread *thread, bool waits) {
    struct iso_call *call = &thread->call;
    struct iso_wire_call frame;
    frame.abi = call->abi->id;
    frame.waits = waits;
    ISO_PUT(frame.number, call->number);
    ISO_PUT(frame.operation, call->form->operation);
    ISO_PUT(frame.rule, thread->rule.index);
    ISO_PUT(frame.after,
            thread->rule.tier == ISO_TIER_HIGH ? iso_variant(thread)->order.reached : 0);
    ISO_PUT(frame.ticket, thread->rule.tier == ISO_TIER_MODERATE ? iso_take_ticket(thread) : 0);
    frame.is_stream = iso_rule_has(thread, ISO_BENIGN_STREAM);
    for (size_t i = 0; i < iso_operation(thread)->count; i++) {
        ISO_PUT(frame.arguments[i].value, call->values[i]);
        frame.arguments[i].class = (uint8_t)(thread->subjects[ISO_MAX_ARGUMENTS + i] >> 32);
    }
    struct iso_item payload = {.size = iso_wire_call_size(call->form->operation),
                               .data = (const uint8_t *)&frame};
    if (!iso_send_to_all(thread, ISO_FRAME_CALL, &payload))
        return false;

    bool is_compared = thread->rule.tier != ISO_TIER_NONE;
    struct broadcast broadcast = {.stream.put = is_compared ? broadcast_item : screen_input,
                                  .thread = thread};
    enum iso_status status = ISO_OK;
    thread->sent_bytes = 0;
    if (is_compared || iso_operation(thread)->needs_screening || iso_variant(thread)->trace)
        status = iso_put_inputs(call, &broadcast.stream);
    iso_flush_all(thread, false);
    return status == ISO_OK;
}

// Lowers `capacity` to the smallest that a follower has.
static bool await_followers(struct iso_thread *thread, uint64_t *capacity) {
    uint64_t own = *capacity;
    bool is_equal = true;
    thread->is_unconfirmed = false;
    for (unsigned peer = 1; peer < iso_variant(thread)->count; peer++) {
        const struct iso_wire_ack *ack = iso_await_answer(thread, peer, ISO_FRAME_ACK);
        if (!ack)
            return false;
        *capacity = iso_min(*capacity, ISO_GET(ack->capacity));
        is_equal = is_equal && ISO_GET(ack->capacity) == own;
    }
    if (!is_equal && own != UINT64_MAX)
        thread->uneven_sources |= source_bit(thread);
    else if (is_unfamiliar(thread, own))
        thread->familiar_capacities[thread->familiar_count++ %
                                    ISO_COUNT(thread->familiar_capacities)] = own;
    return true;
}

bool iso_confirm(struct iso_thread *thread) {
    uint64_t capacity = UINT64_MAX;
    return !thread->is_unconfirmed || await_followers(thread, &capacity);
}

// A result that does not fit one variant is the same error for all.
static bool agree_on_fit(struct iso_thread *thread) {
    struct iso_wire_answer verdict = {0};
    for (unsigned peer = 1; peer < iso_variant(thread)->count; peer++) {
        const struct iso_wire_answer *answer = iso_await_answer(thread, peer, ISO_FRAME_ANSWER);
        if (!answer)
            return false;
        if (ISO_GET(answer->error))
            ISO_PUT(verdict.error, ISO_EOVERFLOW);
    }
    if (ISO_GET(verdict.error)) {
        iso_refuse(thread, ISO_EOVERFLOW, " does not fit a follower");
        iso_note_result(thread, false);
    }
    return iso_tell_all(thread, ISO_FRAME_ANSWER, ISO_PAYLOAD(verdict));
}

// Leaves the result room in every follower, as far as their capacities are known.
static bool limit_capacity(struct iso_thread *thread, uint64_t *words, uint64_t smallest) {
    unsigned argument = 0;
    if (!iso_find_argument(thread, ISO_KIND_CAPACITY, &argument))
        return !iso_rule_has(thread, ISO_BENIGN_STREAM) ||
               iso_shorten_stream(thread, words, smallest);
    if (thread->call.form->growth && smallest <= INT32_MAX)
        smallest = (uint32_t)smallest / thread->call.form->growth;
    if (smallest < thread->call.natives[argument])
        iso_set_argument(thread, words, argument, smallest);
    return true;
}

// Gives the call its result, or refuses it. False if the thread has ended or stopped instead.
static bool run(struct iso_thread *thread, uint64_t capacity) {
    struct iso_call *call = &thread->call;
    uint64_t words[ISO_MAX_WORDS];
    __builtin_memcpy(words, call->words, sizeof words);
    int refusal = iso_refusal(thread);
    if (!refusal &&
        !(limit_capacity(thread, words, capacity) && iso_resolve_aliases(thread, words)))
        refusal = ISO_EFAULT;
    if (refusal) {
        iso_refuse(thread, refusal, NULL);
        return true;
    }
    iso_find_program(thread, words);
    const struct iso_hooks *hooks = iso_hooks_of(thread);
    if (!(hooks->lead ? hooks->lead : iso_execute)(thread, words))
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
    bool is_secret =
        iso_operation(thread)->result.kind == ISO_KIND_ADDRESS && !iso_is_error(call->result);
    ISO_PUT(frame.result, is_secret ? 0 : (uint64_t)call->result);
    bool is_ordered = thread->process->has_threads && thread->rule.shares_state;
    if (is_ordered && !iso_catch_up(thread))
        return false;
    ISO_PUT(frame.after, is_ordered ? iso_variant(thread)->order.reached : 0);
    iso_pack_signal(thread, &frame.signal, signal);
    if (!iso_send_to_all(thread, ISO_FRAME_RESULT, ISO_PAYLOAD(frame)))
        return false;

    struct broadcast broadcast = {.stream.put = broadcast_item, .thread = thread};
    bool is_sent = !has_run || thread->rule.run != ISO_RUN_LEADER ||
                   iso_put_outputs(call, &broadcast.stream) != ISO_STOPPED;
    // The followers can go on with the program while the leader does.
    iso_flush_all(thread, thread->rule.tier == ISO_TIER_HIGH || signal->number != 0);
    return is_sent && !thread->is_stopped;
}

static void trace(struct iso_thread *thread) {
    if (iso_variant(thread)->trace)
        iso_variant(thread)->trace(thread->task, iso_current(thread));
}

void iso_lead_call(struct iso_thread *thread) {
    struct iso_call *call = &thread->call;
    unsigned argument = 0;
    uint64_t capacity = iso_own_capacity(thread, &argument);
    bool waits = thread->rule.tier == ISO_TIER_HIGH || is_unfamiliar(thread, capacity);
    thread->is_unconfirmed = waits;
    if (thread->rule.tier == ISO_TIER_HIGH && !iso_catch_up(thread))
        return;
    if (!announce(thread, waits) || !iso_register_cookie(thread) ||
        (waits && !iso_hooks_of(thread)->proposes_first && !await_followers(thread, &capacity)))
        return;
    if (iso_exits(thread)) {
        trace(thread);
        iso_backend(thread)->release(thread->task);
        return;
    }
    if (!run(thread, capacity)) {
        trace(thread);
        return;
    }
    if (!iso_confirm(thread))
        return;
    bool has_run = !call->refusal;
    struct iso_signal signal = {0};
    if (has_run)
        signal = iso_backend(thread)->pending_signal(thread->task);
    iso_note_result(thread, has_run);
    bool goes_on = send_result(thread, has_run, &signal) &&
                   (!iso_needs_verdict(thread) || agree_on_fit(thread));
    trace(thread);
    if (goes_on)
        iso_backend(thread)->finish(thread->task, call->native_result, &signal);
}
