// Runs a form's handlers, and moves their items and results.
#include "../marshal.h"

enum {
    MAX_ERRNO = 4095, // the highest 4095 values of the return register are errors
};

bool iso_is_error(int64_t result) {
    return result < 0 && result >= -MAX_ERRNO;
}

bool iso_is_interruption(int64_t result) {
    return result == -ISO_EINTR ||
           (result <= -ISO_ERESTARTSYS && result >= -ISO_ERESTART_RESTARTBLOCK);
}

static void start(struct iso_call *call, enum iso_phase phase, struct iso_stream *stream) {
    call->phase = phase;
    call->stream = stream;
    call->status = ISO_OK;
    call->culprit = ISO_MAX_ARGUMENTS;
}

static enum iso_status run(struct iso_call *call, void (*handler)(struct iso_call *)) {
    if (handler)
        handler(call);
    return call->status;
}

static enum iso_status run_outputs(struct iso_call *call) {
    if (iso_is_interruption(call->result))
        return run(call, call->form->interrupted);
    return run(call, iso_is_error(call->result) ? NULL : call->form->outputs);
}

enum iso_status iso_put_inputs(struct iso_call *call, struct iso_stream *stream) {
    start(call, ISO_COMPARING, stream);
    return run(call, call->form->inputs);
}

void iso_collect_result(struct iso_call *call, uint64_t returned) {
    start(call, ISO_COLLECTING, NULL);
    call->native_result = (int64_t)iso_long(call, returned);
    if (iso_is_error(call->native_result)) {
        uint64_t error = (uint64_t)-call->native_result;
        call->result = -(int64_t)iso_to_canonical(call, ISO_SET_ERRNO, error);
        return;
    }
    call->native_result = (int64_t)iso_cut(returned, call->abi->word_size);
    call->result = call->native_result;
    run(call, call->form->result);
}

enum iso_status iso_put_outputs(struct iso_call *call, struct iso_stream *stream) {
    start(call, ISO_COLLECTING, stream);
    return run_outputs(call);
}

enum iso_status iso_deliver(struct iso_call *call, int64_t result, struct iso_stream *stream) {
    start(call, ISO_DELIVERING, stream);
    call->result = result;
    call->native_result = result;
    if (iso_is_error(result)) {
        call->native_result = -(int64_t)iso_to_native(call, ISO_SET_ERRNO, (uint64_t)-result);
        return run_outputs(call);
    }
    run(call, call->form->result);
    uint64_t native = (uint64_t)call->native_result;
    if (native != iso_cut(native, call->abi->word_size) && native != iso_long(call, native))
        iso_fail(call, ISO_TOO_BIG);
    return run_outputs(call);
}

bool iso_begin(struct iso_call *call, unsigned argument) {
    if (call->status == ISO_OK)
        call->culprit = (uint8_t)argument;
    return call->status == ISO_OK;
}

// Returns whether the argument's next item is wanted.
bool iso_put_item(struct iso_call *call, struct iso_item item) {
    item.argument = call->culprit;
    item.is_last |= item.is_fault;
    enum iso_flow flow = call->stream->put(call->stream, &item);
    if (flow == ISO_FLOW_STOP)
        iso_fail(call, ISO_STOPPED);
    return flow == ISO_FLOW_MORE && !item.is_last;
}

bool iso_get_item(struct iso_call *call, uint16_t type, struct iso_item *item) {
    if (call->status != ISO_OK)
        return false;
    if (!call->stream->get(call->stream, item))
        iso_fail(call, ISO_STOPPED);
    else if (item->argument != call->culprit || item->type != type || item->size > ISO_CHUNK)
        iso_fail(call, ISO_MALFORMED);
    return call->status == ISO_OK;
}

void iso_write(struct iso_call *call, uint64_t address, const void *from, size_t size) {
    if (call->status == ISO_OK && call->memory->write(call->memory, address, from, size) != size)
        iso_fail(call, ISO_FAULT);
}

// How much of a capacity the result fills.
uint64_t iso_filled(struct iso_call *call, unsigned capacity) {
    uint64_t filled = (uint64_t)call->result, limit = call->natives[capacity];
    if (limit != 0 && filled > limit && call->phase == ISO_DELIVERING && iso_begin(call, capacity))
        iso_fail(call, ISO_TOO_BIG);
    return iso_min(filled, limit);
}

void iso_result_is_signed(struct iso_call *call) {
    uint64_t extended = iso_long(call, (uint64_t)call->result);
    if (call->phase == ISO_COLLECTING)
        call->result = (int64_t)extended;
    else if (extended != (uint64_t)call->result)
        iso_fail(call, ISO_TOO_BIG);
}

// The syscall returns 0, and writes what the operation returns to an address.
void iso_result_through(struct iso_call *call, uint64_t address, size_t size) {
    uint8_t native[sizeof(uint64_t)] = {0};
    if (call->phase == ISO_COLLECTING) {
        call->memory->read(call->memory, address, native, size);
        call->result = (int64_t)iso_extend_sign(iso_load(call, native, size), size);
        return;
    }
    iso_store_signed(call, native, size, (uint64_t)call->result);
    iso_write(call, address, native, size);
    call->native_result = 0;
}
