// Calls of two variants, with their memory, as seeds.py writes them.
#ifndef ISOCALL_SCENE_H
#define ISOCALL_SCENE_H

#include "fuzz.h"

enum {
    MAX_REGIONS = 32,
};

struct memory { // whatever lies in no region faults
    struct iso_memory functions;
    size_t count;
    struct region {
        uint64_t address;
        size_t size;
        uint8_t *data;
    } regions[MAX_REGIONS];
    size_t budget;   // the bytes that may yet be read, since an iovec can name one buffer often
    uint64_t writes; // a digest of them all; 0 without any
};

struct request {
    struct iso_registers registers;
    struct memory memory;
};

struct step {
    struct request leader;
    uint64_t returned;   // by the leader's kernel
    struct memory after; // the leader's
    struct request follower;
};

const struct iso_abi *take_abi(struct input *input);
void take_step(struct input *input, const struct iso_abi *leader, const struct iso_abi *follower,
               struct step *step);
void free_step(struct step *step);

uint64_t add_to_digest(uint64_t digest, const void *bytes, size_t size);

#endif
