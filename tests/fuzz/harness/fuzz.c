#include "fuzz.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum {
    MAX_TABLES = 16,
    MAX_TABLE_BYTES = 4 << 20,
};

size_t heap_limit;

void take_bytes(struct input *input, void *to, size_t size) {
    size_t given = iso_min(size, input->size);
    memcpy(to, input->data, given);
    memset((uint8_t *)to + given, 0, size - given);
    input->data += given;
    input->size -= given;
}

uint64_t take(struct input *input, size_t size) {
    uint8_t bytes[sizeof(uint64_t)];
    take_bytes(input, bytes, size);
    return iso_get(bytes, size);
}

void scramble(struct input *input, uint8_t *bytes, size_t size) {
    for (uint64_t count = 1 + (take(input, 1) % 4); count > 0 && size > 0; count--) {
        size_t at = take(input, size > UINT16_MAX ? 3 : 2) % size;
        take_bytes(input, bytes + at, iso_min(size - at, 1U << (take(input, 1) % 5)));
    }
}

uint8_t *exact_copy(const void *bytes, size_t size) {
    return memcpy(malloc(size), bytes, size);
}

void *limited_resize(void *memory, size_t size) {
    if (size == 0)
        free(memory);
    return size == 0 || size > heap_limit ? NULL : realloc(memory, size);
}

struct input policy_table(size_t index) {
    static uint8_t bytes[MAX_TABLE_BYTES];
    static struct input tables[MAX_TABLES];
    static size_t count;
    if (count == 0) {
        const char *path = getenv("FUZZ_TABLES");
        FILE *file = path ? fopen(path, "rb") : NULL;
        REQUIRE(file);
        struct input all = {bytes, fread(bytes, 1, sizeof bytes, file)};
        fclose(file);
        for (size_t size; (size = take(&all, 4)) > 0; all.data += size, all.size -= size) {
            REQUIRE(count < MAX_TABLES && size <= all.size);
            tables[count++] = (struct input){all.data, size};
        }
    }
    return tables[index % count];
}

void refute(const char *file, int line, const char *claim) {
    fprintf(stderr, "%s:%d: this does not hold: %s\n", file, line, claim);
    abort();
}

void announce_milestone(bool *is_announced, const char *name) {
    if (!*is_announced)
        printf("%s\n", name);
    *is_announced = true;
}
