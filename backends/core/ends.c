// How threads and processes end.
//
// A thread that ends its process, or ends alone, must have a twin that ends alike. The other
// threads of that process are bystanders: they die wherever they are, and are not compared.
// Nothing can catch SIGKILL, so when the leader dies of one that the program may have sent, or in
// a process other than the first, the followers are killed too. So they are for any other signal
// that a backend cannot hold back.
#include "internal.h"
#include "wire.h"

static bool is_kill(struct iso_end end) {
    return end.by_signal && end.code == ISO_SIGKILL;
}

static enum iso_end_role role_of(const struct iso_thread *thread) {
    const struct iso_process *process = thread->process;
    const struct iso_variant *variant = process->variant;
    if (thread->end.was_imposed && variant->index == ISO_LEADER)
        return ISO_END_KILLED;
    if (!is_kill(thread->end))
        return thread->end.was_delivered || !process->has_threads ? ISO_END_OWN : ISO_END_BYSTANDER;
    bool is_passed_on = variant->index == ISO_LEADER ? process->is_child || variant->has_sent_kill
                                                     : process->is_terminated;
    return is_passed_on ? ISO_END_KILLED : ISO_END_OWN;
}

static struct iso_end leaders_end(const struct iso_thread *thread) {
    const struct iso_wire_end *frame = (const void *)thread->frame.payload;
    return (struct iso_end){.by_signal = frame->by_signal, .code = (int32_t)ISO_GET(frame->code)};
}

static enum iso_end_role leaders_role(const struct iso_thread *thread) {
    return ((const struct iso_wire_end *)thread->frame.payload)->role;
}

void iso_take_leaders_kill(struct iso_thread *thread) {
    if (leaders_role(thread) != ISO_END_KILLED || thread->process->is_terminated)
        return;
    thread->process->is_terminated = true;
    iso_backend(thread)->terminate(thread->task);
}

void iso_take_leaders_end(struct iso_thread *thread) {
    if (leaders_role(thread) == ISO_END_OWN) {
        struct iso_finding *finding = iso_diverge(thread, ISO_LEADER, "the leader ended alone");
        iso_side_ended(&finding->other, leaders_end(thread));
        return;
    }
    iso_take_leaders_kill(thread);
    thread->frame.is_held = true;
    thread->is_abandoned = true;
}

static void lead_end(struct iso_thread *thread) {
    enum iso_end_role role = role_of(thread);
    struct iso_wire_end frame = {.by_signal = thread->end.by_signal, .role = (uint8_t)role};
    ISO_PUT(frame.code, (uint64_t)thread->end.code);
    ISO_PUT(frame.ticket, role == ISO_END_OWN ? iso_take_ticket(thread) : 0);
    thread->sequence++;
    if (!iso_tell_all(thread, ISO_FRAME_END, ISO_PAYLOAD(frame)) || role == ISO_END_BYSTANDER)
        return;
    for (unsigned peer = 1; peer < iso_variant(thread)->count; peer++)
        if (!iso_await_answer(thread, peer, ISO_FRAME_ACK))
            return;
}

// What the leader's thread did while this one was dying is beyond checking.
static bool skip_to_end(struct iso_thread *thread) {
    iso_pass_ticket(thread);
    while (iso_receive(thread, ISO_LEADER, ISO_WAIT_LAG)) {
        if (thread->frame.kind == ISO_FRAME_END)
            return true;
        if (thread->frame.kind == ISO_FRAME_CALL) {
            thread->ticket = ISO_GET(((const struct iso_wire_call *)thread->frame.payload)->ticket);
            iso_pass_ticket(thread);
        }
    }
    return false;
}

static bool has_ended_alike(struct iso_thread *thread) {
    if (thread->has_open_call) {
        struct iso_finding *finding = iso_diverge(thread, ISO_LEADER, "one variant ended alone");
        iso_side_called(&finding->other, iso_current(thread));
        return false;
    }
    thread->sequence++;
    do {
        if (!iso_receive(thread, ISO_LEADER, ISO_WAIT_LAG))
            return false;
    } while (thread->frame.kind == ISO_FRAME_SIGNAL);
    if (thread->frame.kind == ISO_FRAME_CALL) {
        iso_diverge_on_call(thread, "one variant ended alone");
        return false;
    }
    if (thread->frame.kind != ISO_FRAME_END) {
        iso_reject_frame(thread, ISO_LEADER);
        return false;
    }
    if (iso_is_elsewhere(thread)) {
        iso_side_did(&iso_diverge(thread, ISO_LEADER, "one variant ended alone")->other,
                     "made another call first");
        return false;
    }

    struct iso_end end = leaders_end(thread);
    if ((end.by_signal == thread->end.by_signal && end.code == thread->end.code) ||
        leaders_role(thread) == ISO_END_KILLED)
        return true;
    iso_side_ended(&iso_diverge(thread, ISO_LEADER, "the variants ended differently")->other, end);
    return false;
}

static void follow_end(struct iso_thread *thread) {
    if (!(role_of(thread) == ISO_END_OWN ? has_ended_alike(thread) : skip_to_end(thread)))
        return;
    thread->sequence = thread->frame.sequence;
    thread->ticket = ISO_GET(((const struct iso_wire_end *)thread->frame.payload)->ticket);
    bool is_awaited = leaders_role(thread) != ISO_END_BYSTANDER;
    iso_pass_ticket(thread);
    if (is_awaited)
        iso_acknowledge(thread, 0);
}

void iso_thread_end(struct iso_thread *thread, struct iso_end end) {
    struct iso_variant *variant = iso_variant(thread);
    if (thread->has_left)
        iso_follow_call(thread);
    thread->has_ended = true;
    thread->end = end;
    if (end.by_signal)
        thread->end.code = (int32_t)iso_to_canonical(&(struct iso_call){.abi = variant->abi},
                                                     ISO_SET_SIGNAL, (uint64_t)end.code);
    if (!thread->is_stopped)
        (variant->index == ISO_LEADER ? lead_end : follow_end)(thread);
    iso_conclude_finding(thread);
}

void iso_thread_outlived(struct iso_thread *thread) {
    struct iso_finding *finding = iso_diverge(thread, ISO_LEADER, "the leader ended alone");
    iso_side_ended(&finding->other, leaders_end(thread));
    iso_conclude_finding(thread);
}
