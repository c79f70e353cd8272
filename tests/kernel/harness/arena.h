// The buffers of the call under way, and images of them for the generated code to work on.
#ifndef ARENA_H
#define ARENA_H

#include "isocall.h"
#include "scenario.h"

enum {
    MAX_BUFFERS = 16,
};

struct buffer {
    uint8_t *bytes;
    size_t size;
    bool has_gaps, has_overrun;
    bool is_waived[PAGE];
};

extern uint8_t poison;
extern struct buffer buffers[MAX_BUFFERS];
extern size_t buffer_count;

// The buffer that holds an address, or NULL.
struct buffer *buffer_at(uint64_t address);
// Their bytes stay readable for the rest of the scenario.
void retire_buffers(void);

// A variant's memory, in which nothing but the buffers is mapped.
struct image {
    struct iso_memory memory;
    uint8_t bytes[MAX_BUFFERS][PAGE];
    bool is_read[MAX_BUFFERS][PAGE], is_written[MAX_BUFFERS][PAGE];
    bool has_strayed; // outside the buffers, other than through a null pointer
};

// Makes the image a copy of the buffers as they are now.
void take_image(struct image *image);

#endif
