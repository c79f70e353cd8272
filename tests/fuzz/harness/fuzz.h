// What every target has: an input that is read from the front, and claims about the outcome.
#ifndef ISOCALL_FUZZ_H
#define ISOCALL_FUZZ_H

#include "isocall.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

struct input { // zeros follow its end
    const uint8_t *data;
    size_t size;
};

uint64_t take(struct input *input, size_t size);
void take_bytes(struct input *input, void *to, size_t size);
// Damages a few of the bytes.
void scramble(struct input *input, uint8_t *bytes, size_t size);
// A copy of exactly this size, so that ASan sees a read past it.
uint8_t *exact_copy(const void *bytes, size_t size);

// An allocator for the code under test. It fails beyond `heap_limit` bytes in one piece.
extern size_t heap_limit;
void *limited_resize(void *memory, size_t size);

// The policy tables in the file that $FUZZ_TABLES names, each after its size (4). Any index will
// do.
struct input policy_table(size_t index);

_Noreturn void refute(const char *file, int line, const char *claim);
#define REQUIRE(claim) ((claim) ? (void)0 : refute(__FILE__, __LINE__, #claim))

// Prints its name the first time, so that a test can tell that its inputs get somewhere.
void announce_milestone(bool *is_announced, const char *name);
#define MILESTONE(is_reached, name)                                                                \
    do {                                                                                           \
        static bool is_announced;                                                                  \
        if (is_reached)                                                                            \
            announce_milestone(&is_announced, name);                                               \
    } while (0)

#endif
