// The bytes of a leader's memory that the monitor has seen during one call. Reading them from here
// is cheaper, and a call that the monitor makes then sends the very bytes that were compared.
#ifndef ISOCALL_TRANSCRIPT_H
#define ISOCALL_TRANSCRIPT_H

#include <stddef.h>
#include <stdint.h>

enum {
    TRANSCRIPT_DATA = 64 * 1024, // it holds this much, in so many pieces, and an array of them
    TRANSCRIPT_PIECES = 64,
};

struct transcript {
    size_t count, used;
    struct passage {
        uint64_t address;
        size_t size, at;
    } passages[2 * TRANSCRIPT_PIECES];
    uint8_t bytes[TRANSCRIPT_DATA + 4096];
};

void transcript_clear(struct transcript *transcript);
// Does nothing if it is full.
void transcript_add(struct transcript *transcript, uint64_t address, const void *data, size_t size);
// Returns how many of the first bytes it has.
size_t transcript_read(const struct transcript *transcript, uint64_t address, void *to,
                       size_t size);

#endif
