#include "descriptors.h"

enum {
    MAX_DESCRIPTORS = 1 << 22, // four times the kernel's default ceiling; see nr_open in proc(5)
};

enum iso_descriptor iso_descriptor_get(const struct iso_descriptors *table, int64_t number) {
    return (uint64_t)number < table->count ? table->states[number] : ISO_DESCRIPTOR_UNKNOWN;
}

bool iso_descriptor_set(struct iso_descriptors *table, const struct iso_backend *backend,
                        int64_t number, enum iso_descriptor state) {
    if ((uint64_t)number >= table->count) {
        if (state == ISO_DESCRIPTOR_UNKNOWN)
            return true;
        size_t count = iso_min(2 * ((uint64_t)number + 1), MAX_DESCRIPTORS);
        uint8_t *states = (uint64_t)number < count ? backend->resize(table->states, count) : NULL;
        if (!states)
            return false;
        __builtin_memset(states + table->count, ISO_DESCRIPTOR_UNKNOWN, count - table->count);
        *table = (struct iso_descriptors){states, count};
    }
    table->states[number] = (uint8_t)state;
    return true;
}

int iso_descriptor_first_free(const struct iso_descriptors *table, int minimum) {
    while (iso_descriptor_get(table, minimum) != ISO_DESCRIPTOR_UNKNOWN)
        minimum++;
    return minimum;
}

void iso_descriptors_free(struct iso_descriptors *table, const struct iso_backend *backend) {
    backend->resize(table->states, 0);
    *table = (struct iso_descriptors){0};
}
