#include "tape.h"

#include <assert.h>
#include <string.h>

static enum iso_flow record(struct iso_stream *stream, const struct iso_item *item) {
    struct tape *tape = (struct tape *)stream;
    assert(tape->count < ISO_COUNT(tape->items) && item->size <= sizeof tape->data - tape->size);
    struct iso_item *kept = &tape->items[tape->count++];
    *kept = *item;
    kept->data = memcpy(tape->data + tape->size, item->data, item->size);
    tape->size += item->size;
    return ISO_FLOW_MORE;
}

static bool play(struct iso_stream *stream, struct iso_item *item) {
    struct tape *tape = (struct tape *)stream;
    if (tape->played == tape->count)
        return false;
    *item = tape->items[tape->played++];
    return true;
}

struct iso_stream *blank_tape(struct tape *tape) {
    tape->stream = (struct iso_stream){record, play};
    tape->count = tape->played = tape->size = 0;
    return &tape->stream;
}

bool tapes_are_equal(const struct tape *a, const struct tape *b) {
    return a->count == b->count && a->size == b->size && memcmp(a->data, b->data, a->size) == 0;
}
