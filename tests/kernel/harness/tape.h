// A stream that keeps its items, to play them back or to compare them.
#ifndef TAPE_H
#define TAPE_H

#include "isocall.h"

struct tape {
    struct iso_stream stream;
    size_t count, played, size;
    struct iso_item items[256];
    uint8_t data[2 * ISO_CHUNK];
};

struct iso_stream *blank_tape(struct tape *tape);
bool tapes_are_equal(const struct tape *a, const struct tape *b);

#endif
