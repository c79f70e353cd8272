// A follower's side: match the leader's call, then take over its result.
#include "benign.h"
#include "hooks.h"
#include "static_files.h"
#include "wire.h"

struct delivery {
    struct iso_stream stream;
    struct iso_thread *thread;
};

static bool answer(struct iso_thread *thread, int error) {
    struct iso_wire_answer frame;
    ISO_PUT(frame.error, (uint64_t)error);
    return iso_tell_leader(thread, ISO_FRAME_ANSWER, ISO_PAYLOAD(frame));
}

bool iso_acknowledge(struct iso_thread *thread, uint64_t capacity) {
    struct iso_wire_ack frame;
    ISO_PUT(frame.capacity, capacity);
    return iso_tell_leader(thread, ISO_FRAME_ACK, ISO_PAYLOAD(frame));
}

static bool agree_on_fit(struct iso_thread *thread, bool fits) {
    if (!answer(thread, fits ? 0 : ISO_EOVERFLOW) ||
        !iso_expect(thread, ISO_FRAME_ANSWER, ISO_WAIT_FOREVER))
        return false;
    if (!fits || ISO_GET(((const struct iso_wire_answer *)thread->frame.payload)->error))
        iso_replace_result(&thread->call, -ISO_EOVERFLOW);
    return true;
}

static bool get_output(struct iso_stream *stream, struct iso_item *item) {
    struct iso_thread *thread = ((struct delivery *)stream)->thread;
    if (!iso_expect_output(thread))
        return false;
    *item = thread->frame.item;
    iso_note_output(thread, item);
    iso_convert_message(thread, item);
    return !thread->is_stopped;
}

static bool deliver(struct iso_thread *thread, int64_t result) {
    struct delivery delivery = {.stream.get = get_output, .thread = thread};
    result = iso_counters_result(thread, iso_message_result(thread, result));
    enum iso_status status = iso_deliver(&thread->call, result, &delivery.stream);
    if ((status == ISO_OK || status == ISO_UNFIT) && iso_needs_verdict(thread))
        return agree_on_fit(thread, status == ISO_OK);
    if (status != ISO_OK && status != ISO_STOPPED && !iso_has_died(thread))
        iso_diverge_on_result(thread, status);
    return status == ISO_OK;
}

// Gives the call its result. False if it has none, because the run or the variant has ended.
static bool take_result(struct iso_thread *thread, int64_t result, bool has_run) {
    const struct iso_hooks *hooks = iso_hooks_of(thread);
    bool is_everyones = thread->rule.run == ISO_RUN_ALL;
    // What has failed in the leader must not take effect in a follower.
    if (!has_run || (is_everyones && iso_is_error(result) && !thread->call.form->failed)) {
        iso_replace_result(&thread->call, result);
        return true;
    }
    if (is_everyones && !hooks->follow) {
        uint64_t words[ISO_MAX_WORDS];
        __builtin_memcpy(words, thread->call.words, sizeof words);
        return iso_execute(thread, words);
    }
    if (!is_everyones && !deliver(thread, result))
        return false;
    if (hooks->follow && !iso_is_error(result))
        hooks->follow(thread, result);
    return true;
}

static bool await_result(struct iso_thread *thread) {
    const struct iso_hooks *hooks = iso_hooks_of(thread);
    if (!iso_receive(thread, ISO_LEADER, ISO_WAIT_FOREVER))
        return false;
    if (thread->frame.kind != ISO_FRAME_PLAN || !hooks->consider)
        return iso_is_expected(thread, ISO_FRAME_RESULT);
    struct iso_plan plan = {thread->frame.payload, thread->frame.item.size};
    return answer(thread, hooks->consider(thread, plan)) &&
           iso_expect(thread, ISO_FRAME_RESULT, ISO_WAIT_FOREVER);
}

static void finish(struct iso_thread *thread) {
    const struct iso_wire_result *frame = (const void *)thread->frame.payload;
    bool has_run = frame->has_run;
    int64_t result = (int64_t)ISO_GET(frame->result);
    struct iso_wire_signal packed = frame->signal;
    if (!has_run && !iso_is_error(result)) {
        iso_reject_frame(thread, ISO_LEADER);
        return;
    }
    if (!iso_await_tickets(thread, ISO_GET(frame->after)) || !take_result(thread, result, has_run))
        return;
    iso_note_result(thread, has_run);
    if (thread->is_stopped)
        return;
    thread->has_open_call = false;
    struct iso_signal signal = iso_unpack_signal(thread, &packed);
    iso_take_signal_under_mask(thread, &signal);
    iso_backend(thread)->finish(thread->task, thread->call.native_result, &signal);
}

// The leader took a signal before it came to this call.
static void take_signal_first(struct iso_thread *thread) {
    struct iso_signal signal = iso_unpack_signal(thread, (const void *)thread->frame.payload);
    thread->sequence--;
    thread->signals++;
    thread->has_open_call = false;
    iso_backend(thread)->postpone(thread->task, &signal);
}

// Receives the leader's next frame, unless the leader has made a call in the other engine first.
static bool await_leader(struct iso_thread *thread) {
    thread->may_hand_over = !thread->has_left;
    bool has_frame = iso_receive(thread, ISO_LEADER, ISO_WAIT_LAG);
    if (has_frame && iso_hands_over(thread))
        thread->frame.is_held = true;
    thread->may_hand_over = false;
    if (!thread->is_handed_over)
        return has_frame;
    thread->sequence--;
    thread->has_open_call = false;
    return false;
}

void iso_follow_call(struct iso_thread *thread) {
    thread->has_open_call = true;
    thread->is_message = false;
    // Nothing of it is compared, and the thread may hold a lock that its twin is still waiting for.
    // So it leaves first, and iso_thread_end comes back here.
    if (!thread->has_left && thread->process->has_threads && thread->rule.tier == ISO_TIER_NONE &&
        iso_exits(thread)) {
        thread->has_left = true;
        iso_backend(thread)->release(thread->task);
        return;
    }
    if (!await_leader(thread))
        return;
    if (thread->frame.kind == ISO_FRAME_SIGNAL) {
        take_signal_first(thread);
        return;
    }
    const struct iso_wire_call *frame = (const void *)thread->frame.payload;
    bool waits = frame->waits;
    uint64_t after = ISO_GET(frame->after), capacity = 0;
    if (!iso_is_expected(thread, ISO_FRAME_CALL) || !iso_match(thread, &capacity) ||
        !iso_register_cookie(thread))
        return;
    iso_pass_ticket(thread);
    if (!iso_await_tickets(thread, after) || (waits && !iso_acknowledge(thread, capacity)))
        return;
    if (iso_exits(thread)) {
        thread->has_open_call = false;
        if (!thread->has_left)
            iso_backend(thread)->release(thread->task);
    } else if (await_result(thread)) {
        finish(thread);
    }
}
