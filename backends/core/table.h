// A hash table from one 64-bit number to another.
#ifndef ISOCALL_TABLE_H
#define ISOCALL_TABLE_H

#include "backend.h"

struct iso_pair {
    uint64_t key, value; // the key is kept plus one, so that zero marks a free slot
};

struct iso_table {
    struct iso_pair *slots;
    uint32_t capacity, count;
};

// A key is below UINT64_MAX. These return false if it is absent, or if there is no room for it.
bool iso_table_get(const struct iso_table *table, uint64_t key, uint64_t *value);
bool iso_table_set(struct iso_table *table, const struct iso_backend *backend, uint64_t key,
                   uint64_t value);
bool iso_table_copy(struct iso_table *copy, const struct iso_table *table,
                    const struct iso_backend *backend);
void iso_table_free(struct iso_table *table, const struct iso_backend *backend);

#endif
