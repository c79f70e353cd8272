#include "scene.h"

#include <stdlib.h>
#include <string.h>

enum {
    PADDING_UNIT = 512, // so that a short input can have buffers of several chunks
    BUDGET = 8 * ISO_CHUNK,
    FOREIGN_ENTRY = 0xff,
};

// It has no branch on the bytes, which would only distract the fuzzer.
__attribute__((no_sanitize("address", "undefined"))) uint64_t add_to_digest(uint64_t digest,
                                                                            const void *bytes,
                                                                            size_t size) {
    for (size_t at = 0; at < size; at += sizeof digest) {
        uint64_t word = 0;
        if (size - at >= sizeof word)
            __builtin_memcpy(&word, (const uint8_t *)bytes + at, sizeof word);
        else
            memcpy(&word, (const uint8_t *)bytes + at, size - at);
        digest = (digest ^ (digest >> 29) ^ word) * UINT64_C(0x9e3779b97f4a7c15);
    }
    return digest + size;
}

// Lowers `size` to the bytes that are there.
static uint8_t *locate(const struct memory *memory, uint64_t address, size_t *size) {
    for (size_t i = 0; i < memory->count; i++) {
        const struct region *region = &memory->regions[i];
        if (address - region->address < region->size) {
            *size = iso_min(*size, region->size - (address - region->address));
            return region->data + (address - region->address);
        }
    }
    *size = 0;
    return NULL;
}

static size_t read_memory(struct iso_memory *functions, uint64_t address, void *to, size_t size) {
    struct memory *memory = (struct memory *)functions;
    REQUIRE(size <= ISO_CHUNK);
    size = iso_min(size, memory->budget);
    const uint8_t *from = locate(memory, address, &size);
    memory->budget -= size;
    if (from)
        memcpy(to, from, size);
    return size;
}

static size_t write_memory(struct iso_memory *functions, uint64_t address, const void *from,
                           size_t size) {
    struct memory *memory = (struct memory *)functions;
    REQUIRE(size <= ISO_CHUNK);
    uint8_t *to = locate(memory, address, &size);
    if (size > 0)
        memory->writes = add_to_digest(memory->writes + address, memcpy(to, from, size), size) | 1;
    return size;
}

static void take_memory(struct input *input, struct memory *memory) {
    *memory = (struct memory){
        {read_memory, write_memory}, .count = take(input, 1) % MAX_REGIONS, .budget = BUDGET};
    for (size_t i = 0, room = BUDGET; i < memory->count; i++) {
        uint64_t address = take(input, 8);
        size_t padding = iso_min(take(input, 1) * PADDING_UNIT, room), size = take(input, 2);
        size = iso_min(size, input->size);
        room -= padding;
        memory->regions[i] = (struct region){address, size + padding, calloc(size + padding, 1)};
        take_bytes(input, memory->regions[i].data, size);
    }
}

static void take_request(struct input *input, const struct iso_abi *abi, struct request *request) {
    request->registers.audit_arch = abi->audit_arch ^ (take(input, 1) == FOREIGN_ENTRY);
    request->registers.number = (uint32_t)take(input, 4);
    for (size_t i = 0; i < ISO_MAX_WORDS; i++)
        request->registers.words[i] = take(input, 8);
    take_memory(input, &request->memory);
}

const struct iso_abi *take_abi(struct input *input) {
    return iso_abis[take(input, 1) % ISO_ABI_COUNT];
}

void take_step(struct input *input, const struct iso_abi *leader, const struct iso_abi *follower,
               struct step *step) {
    struct input start = *input;
    take_request(input, leader, &step->leader);
    step->returned = take(input, 8);
    take_memory(input, &step->after);
    // One change then makes another pair of equal calls, where two would be needed.
    bool is_twin = take(input, 1) & 1;
    take_request(is_twin ? &start : input, follower, &step->follower);
}

static void free_memory(struct memory *memory) {
    for (size_t i = 0; i < memory->count; i++)
        free(memory->regions[i].data);
}

void free_step(struct step *step) {
    free_memory(&step->leader.memory);
    free_memory(&step->after);
    free_memory(&step->follower.memory);
}
