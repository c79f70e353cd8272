// Drives a target without libFuzzer, the same way every time.
//
//   TARGET ROUNDS < SEEDS
//
// It runs each seed, which follows its size (4), and then so many mutations of them. The input that
// ends it is left in the file `crash`.
#include <sanitizer/common_interface_defs.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "fuzz.h"

enum {
    MAX_SEED_BYTES = 64 << 20,
    MAX_SEEDS = 1 << 16,
    TAIL = 48, // where most targets keep their choices
};

static struct input current;

static void save_current(void) {
    FILE *file = current.data ? fopen("crash", "wb") : NULL;
    if (file) {
        fwrite(current.data, 1, current.size, file);
        fclose(file);
    }
}

static uint64_t below(uint64_t limit) {
    static uint64_t state;
    state = (state * UINT64_C(6364136223846793005)) + UINT64_C(1442695040888963407);
    return (state >> 32) % limit;
}

static void mutate(uint8_t *bytes, size_t size) {
    static const uint64_t edges[] = {0,         1,         64,         ISO_CHUNK,  ISO_CHUNK + 1,
                                     INT32_MAX, 1U << 31U, UINT32_MAX, UINT64_MAX, INT64_MAX};
    size_t at = below(2) ? below(size) : size - 1 - below(iso_min(size, TAIL));
    if (below(3) == 0)
        iso_put(bytes + at, iso_min(size - at, 1U << below(4)), edges[below(ISO_COUNT(edges))]);
    else
        bytes[at] ^= below(2) ? 1U << below(8) : below(256);
}

static void run(struct input seed, uint64_t mutations) {
    uint8_t *bytes = exact_copy(seed.data, seed.size);
    while (seed.size > 0 && mutations-- > 0)
        mutate(bytes, seed.size);
    current = (struct input){bytes, seed.size};
    LLVMFuzzerTestOneInput(bytes, seed.size);
    current.data = NULL;
    free(bytes);
}

int main(int count, char **words) {
    static uint8_t bytes[MAX_SEED_BYTES];
    static struct input seeds[MAX_SEEDS];
    size_t seed_count = 0;
    REQUIRE(count == 2);
    __sanitizer_set_death_callback(save_current);
    for (struct input all = {bytes, fread(bytes, 1, sizeof bytes, stdin)}; all.size > 0;) {
        size_t size = take(&all, 4);
        REQUIRE(seed_count < MAX_SEEDS && size <= all.size);
        run(seeds[seed_count++] = (struct input){all.data, size}, 0);
        all = (struct input){all.data + size, all.size - size};
    }
    for (unsigned long rounds = strtoul(words[1], NULL, 10); rounds > 0; rounds--)
        run(seeds[below(seed_count)], 1 + below(8));
    return 0;
}
