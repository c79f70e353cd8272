// Output that is matched as a stream of bytes, wherever each variant splits it.
//
// The leader sends only as many bytes as every variant has offered, and all get that short count.
// Each then offers its rest again, so their calls stay in step and every byte is compared.
#include "benign.h"
#include "wire.h"

struct comparison {
    struct iso_stream stream;
    struct iso_thread *thread;
    struct iso_progress progress;
    bool has_theirs_ended;
};

bool iso_find_stream(unsigned operation, unsigned *argument) {
    const struct iso_argument *arguments = iso_operations[operation].arguments;
    for (*argument = 0; *argument < iso_operations[operation].count; ++*argument)
        if (arguments[*argument].is_data && arguments[*argument].kind == ISO_KIND_INPUT)
            return true;
    return false;
}

static bool next_of_theirs(struct comparison *comparison) {
    struct iso_thread *thread = comparison->thread;
    if (!iso_expect(thread, ISO_FRAME_ITEM, ISO_WAIT_FOREVER))
        return false;
    iso_record_add(&thread->theirs, &thread->frame.item);
    comparison->has_theirs_ended = thread->frame.item.is_last;
    return true;
}

static enum iso_flow compare_start(struct iso_stream *stream, const struct iso_item *own) {
    struct comparison *comparison = (struct comparison *)stream;
    struct iso_thread *thread = comparison->thread;
    const struct iso_item *theirs = &thread->frame.item;
    iso_record_add(iso_current(thread), own);
    if ((own->is_fault && iso_has_died(thread)) || !next_of_theirs(comparison))
        return ISO_FLOW_STOP;
    struct iso_item ours = *own, common = *theirs;
    ours.size = common.size = (uint32_t)iso_min(own->size, theirs->size);
    common.argument = ours.argument;
    common.is_last = ours.is_last;
    // With no byte in common, the leader would send nothing, and the others would wait for ever.
    bool is_stuck = comparison->progress.offset == 0 && ours.size == 0 && own->size != theirs->size;
    if (is_stuck || (!iso_items_equal(&ours, &common) && !iso_is_benign(thread, &ours, &common))) {
        iso_diverge_on_item(thread, own, theirs, &comparison->progress);
        return ISO_FLOW_STOP;
    }
    iso_advance(&comparison->progress, &ours);
    return comparison->has_theirs_ended ? ISO_FLOW_NEXT_ARGUMENT : ISO_FLOW_MORE;
}

bool iso_match_stream(struct iso_thread *thread, uint64_t *length) {
    struct comparison comparison = {.stream.put = compare_start, .thread = thread};
    if (iso_put_inputs(&thread->call, &comparison.stream) != ISO_OK)
        return false;
    while (!comparison.has_theirs_ended)
        if (!next_of_theirs(&comparison))
            return false;
    *length = comparison.progress.offset;
    return true;
}

// Returns how many of the array's buffers are needed, after cutting the last of them.
static uint64_t shorten_iovec(struct iso_call *call, uint8_t *array, uint64_t count,
                              uint64_t length) {
    size_t word = call->abi->word_size;
    for (uint64_t i = 0; i < count; i++) {
        uint8_t *size = array + (((2 * i) + 1) * word);
        if (iso_load(call, size, word) >= length) {
            iso_store(call, size, word, length);
            return i + 1;
        }
        length -= iso_load(call, size, word);
    }
    return count;
}

bool iso_shorten_stream(struct iso_thread *thread, uint64_t *words, uint64_t length) {
    struct iso_call *call = &thread->call;
    unsigned index = 0;
    if (!iso_find_stream(call->form->operation, &index) || length >= thread->sent_bytes)
        return true;
    const struct iso_argument *data = &iso_operation(thread)->arguments[index];
    if (data->length == ISO_MAX_ARGUMENTS)
        return false;
    if (!data->is_iovec)
        return iso_set_argument(thread, words, data->length, length);
    uint8_t *array = thread->scratch.native;
    uint64_t count = iso_min(call->values[data->length], ISO_UIO_MAXIOV);
    size_t entry = 2 * (size_t)call->abi->word_size;
    count = call->memory->read(call->memory, call->natives[index], array, count * entry) / entry;
    count = shorten_iovec(call, array, count, length);
    uint64_t address = iso_backend(thread)->lend(thread->task, array, count * entry);
    return address && iso_set_argument(thread, words, index, address) &&
           iso_set_argument(thread, words, data->length, count);
}
