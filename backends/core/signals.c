// Signals on the wire. The leader's backend decides when one is due: as a matched call returns,
// or, if no call comes in time, between two of them.
#include "internal.h"
#include "wire.h"

static uint64_t convert(struct iso_thread *thread, int32_t number, bool to_native) {
    struct iso_call call = {.abi = iso_variant(thread)->abi};
    return to_native ? iso_to_native(&call, ISO_SET_SIGNAL, (uint64_t)number)
                     : iso_to_canonical(&call, ISO_SET_SIGNAL, (uint64_t)number);
}

void iso_pack_signal(struct iso_thread *thread, struct iso_wire_signal *frame,
                     const struct iso_signal *signal) {
    if (!signal->number) {
        *frame = (struct iso_wire_signal){0};
        return;
    }
    ISO_PUT(frame->number, convert(thread, signal->number, false));
    ISO_PUT(frame->code, (uint64_t)signal->code);
    ISO_PUT(frame->error, (uint64_t)signal->error);
    ISO_PUT(frame->sender, (uint64_t)signal->sender);
    ISO_PUT(frame->sender_uid, (uint64_t)signal->sender_uid);
    ISO_PUT(frame->value, signal->value);
    ISO_PUT(frame->user_time, signal->user_time);
    ISO_PUT(frame->system_time, signal->system_time);
}

struct iso_signal iso_unpack_signal(struct iso_thread *thread,
                                    const struct iso_wire_signal *frame) {
    if (!ISO_GET(frame->number))
        return (struct iso_signal){0};
    struct iso_signal signal = {
        .number = (int32_t)convert(thread, (int32_t)ISO_GET(frame->number), true),
        .code = (int32_t)ISO_GET(frame->code),
        .error = (int32_t)ISO_GET(frame->error),
        .sender = (int32_t)ISO_GET(frame->sender),
        .sender_uid = (int32_t)ISO_GET(frame->sender_uid),
        .value = ISO_GET(frame->value),
        .user_time = ISO_GET(frame->user_time),
        .system_time = ISO_GET(frame->system_time),
    };
    if (signal.code < 0) // a program chose the value
        iso_table_get(&thread->process->signal_values, signal.value, &signal.value);
    return signal;
}

static bool points_to(const struct iso_thread *thread, unsigned argument, enum iso_kind kind) {
    const struct iso_type *type = &iso_types[iso_operation(thread)->arguments[argument].type];
    return type->is_scalar && type->fields[0].kind == kind;
}

static uint64_t bit_of(struct iso_thread *thread, int32_t signal) {
    return UINT64_C(1) << (convert(thread, signal, true) - 1);
}

// Libcs keep some of the real-time signals for themselves, so only the others count. Nor do the two
// that cannot be blocked, which a mask lacks once it has been read back, as by sigsetjmp.
static bool leaves_only_faults_open(struct iso_thread *thread, uint64_t address) {
    static const uint8_t faults[] = {ISO_SIGILL, ISO_SIGTRAP, ISO_SIGBUS, ISO_SIGFPE, ISO_SIGSEGV};
    uint8_t word[sizeof(uint64_t)];
    size_t size = thread->call.abi->word_size;
    if (thread->memory->read(thread->memory, address, word, size) != size)
        return false;
    uint64_t open = ~iso_load(&thread->call, word, size) & INT32_MAX;
    open &= ~(bit_of(thread, ISO_SIGKILL) | bit_of(thread, ISO_SIGSTOP));
    for (size_t i = 0; i < ISO_COUNT(faults); i++)
        open ^= bit_of(thread, faults[i]);
    return open == 0;
}

// A probe lasts from such a mask up to and including the next of another kind.
void iso_classify_masks(struct iso_thread *thread, uint64_t *values) {
    for (unsigned i = 0; i < iso_operation(thread)->count; i++) {
        if (!points_to(thread, i, ISO_KIND_SIGNAL_MASK))
            continue;
        bool was_probing = thread->is_probing;
        if (thread->call.natives[i])
            thread->is_probing = leaves_only_faults_open(thread, thread->call.natives[i]);
        if (was_probing || thread->is_probing)
            values[i] = ISO_CLASS_PROBE;
    }
}

// The signal may be one that only the call's own mask lets through.
void iso_take_signal_under_mask(struct iso_thread *thread, const struct iso_signal *signal) {
    const struct iso_operation *operation = iso_operation(thread);
    const struct iso_call *call = &thread->call;
    if (!signal->number || thread->rule.run != ISO_RUN_LEADER || !iso_is_interruption(call->result))
        return;
    for (unsigned i = 0; i < operation->count; i++)
        if (points_to(thread, i, ISO_KIND_WAIT_MASK) && call->natives[i])
            iso_backend(thread)->wait_under_mask(thread->task, call->natives[i], signal);
}

bool iso_thread_poll(struct iso_thread *thread) {
    if (iso_variant(thread)->index == ISO_LEADER || !iso_peek(thread))
        return false;
    if (thread->frame.kind == ISO_FRAME_END)
        iso_take_leaders_kill(thread);
    return thread->frame.kind == ISO_FRAME_SIGNAL;
}

bool iso_thread_signal(struct iso_thread *thread, struct iso_signal *signal) {
    if (iso_variant(thread)->index == ISO_LEADER) {
        struct iso_wire_signal frame;
        iso_pack_signal(thread, &frame, signal);
        thread->signals++;
        return iso_tell_all(thread, ISO_FRAME_SIGNAL, ISO_PAYLOAD(frame));
    }
    if (!iso_thread_poll(thread))
        return false;
    thread->frame.is_held = false;
    thread->signals++;
    *signal = iso_unpack_signal(thread, (const void *)thread->frame.payload);
    return true;
}

bool iso_thread_await_signal(struct iso_thread *thread, struct iso_signal *signal) {
    if (iso_variant(thread)->index != ISO_LEADER)
        thread->frame.is_held = iso_receive(thread, ISO_LEADER, ISO_WAIT_FOREVER);
    return iso_thread_signal(thread, signal);
}
