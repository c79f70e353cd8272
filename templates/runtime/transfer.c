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
    call->is_unfit = false;
    call->culprit = ISO_MAX_ARGUMENTS;
}

static enum iso_status run(struct iso_call *call, void (*handler)(struct iso_call *)) {
    if (handler)
        handler(call);
    return call->status;
}

static enum iso_status run_outputs(struct iso_call *call) {
    if (run(call, iso_is_error(call->result) ? call->form->failed : call->form->outputs) !=
            ISO_OK ||
        !call->is_unfit)
        return call->status;
    call->culprit = call->unfit_argument;
    return ISO_UNFIT;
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

void iso_replace_result(struct iso_call *call, int64_t result) {
    start(call, ISO_DELIVERING, NULL);
    call->result = result;
    call->native_result = result;
    if (iso_is_error(result)) {
        call->native_result = -(int64_t)iso_to_native(call, ISO_SET_ERRNO, (uint64_t)-result);
        return;
    }
    run(call, call->form->result);
    uint64_t native = (uint64_t)call->native_result;
    if (native != iso_cut(native, call->abi->word_size) && native != iso_long(call, native))
        iso_unfit(call);
}

enum iso_status iso_deliver(struct iso_call *call, int64_t result, struct iso_stream *stream) {
    iso_replace_result(call, result);
    call->stream = stream;
    return run_outputs(call);
}

bool iso_items_equal(const struct iso_item *first, const struct iso_item *second) {
    return first->argument == second->argument && first->type == second->type &&
           first->size == second->size && first->is_last == second->is_last &&
           first->is_fault == second->is_fault &&
           __builtin_memcmp(first->data, second->data, first->size) == 0;
}

bool iso_may_not_fit(const struct iso_item *item) {
    const struct iso_type *type = &iso_types[item->type];
    for (size_t i = 0; i < type->count; i++) {
        const struct iso_field *field = &type->fields[i];
        // A record is one struct and a name, which can only make this say true more often.
        for (size_t at = 0; field->narrowest && at + type->size <= item->size; at += type->size) {
            uint64_t value = iso_get(item->data + at + field->offset, field->size);
            uint64_t kept = field->is_signed ? iso_extend_sign(value, field->narrowest)
                                             : iso_cut(value, field->narrowest);
            if (iso_cut(kept, field->size) != value)
                return true;
        }
    }
    return type->is_chain && item->size > 0;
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

bool iso_get_any_item(struct iso_call *call, struct iso_item *item) {
    if (call->status != ISO_OK)
        return false;
    if (!call->stream->get(call->stream, item))
        iso_fail(call, ISO_STOPPED);
    else if (item->argument != call->culprit || item->size > ISO_CHUNK)
        iso_fail(call, ISO_MALFORMED);
    return call->status == ISO_OK;
}

bool iso_get_item(struct iso_call *call, uint16_t type, struct iso_item *item) {
    if (iso_get_any_item(call, item) && item->type != type)
        iso_fail(call, ISO_MALFORMED);
    return call->status == ISO_OK;
}

void iso_write(struct iso_call *call, uint64_t address, const void *from, size_t size) {
    if (call->status == ISO_OK && call->memory->write(call->memory, address, from, size) != size)
        iso_fail(call, ISO_FAULT);
}

void iso_result_within(struct iso_call *call, unsigned capacity) {
    if (call->phase == ISO_DELIVERING && (uint64_t)call->result > call->natives[capacity] &&
        iso_begin(call, capacity))
        iso_fail(call, ISO_TOO_BIG);
}

void iso_result_is_signed(struct iso_call *call) {
    uint64_t extended = iso_long(call, (uint64_t)call->result);
    if (call->phase == ISO_COLLECTING)
        call->result = (int64_t)extended;
    else if (extended != (uint64_t)call->result)
        iso_unfit(call);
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
