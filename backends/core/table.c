#include "table.h"

enum {
    MIN_CAPACITY = 64,
    MAX_CAPACITY = 1 << 25,
};

static struct iso_pair *find(const struct iso_table *table, uint64_t stored_key) {
    uint32_t index = (uint32_t)((stored_key * UINT64_C(0x9e3779b97f4a7c15)) >> 32);
    for (;; index++) {
        struct iso_pair *slot = &table->slots[index & (table->capacity - 1)];
        if (slot->key == stored_key || slot->key == 0)
            return slot;
    }
}

bool iso_table_get(const struct iso_table *table, uint64_t key, uint64_t *value) {
    const struct iso_pair *slot = table->slots ? find(table, key + 1) : NULL;
    if (!slot || slot->key == 0)
        return false;
    *value = slot->value;
    return true;
}

static bool grow(struct iso_table *table, const struct iso_backend *backend) {
    struct iso_table grown = {NULL, table->capacity ? 2 * table->capacity : MIN_CAPACITY,
                              table->count};
    size_t size = grown.capacity * sizeof(struct iso_pair);
    grown.slots = grown.capacity <= MAX_CAPACITY ? backend->resize(NULL, size) : NULL;
    if (!grown.slots)
        return false;
    __builtin_memset(grown.slots, 0, size);
    for (uint32_t i = 0; i < table->capacity; i++)
        if (table->slots[i].key != 0)
            *find(&grown, table->slots[i].key) = table->slots[i];
    iso_table_free(table, backend);
    *table = grown;
    return true;
}

bool iso_table_set(struct iso_table *table, const struct iso_backend *backend, uint64_t key,
                   uint64_t value) {
    if (4 * table->count >= 3 * table->capacity && !grow(table, backend))
        return false;
    struct iso_pair *slot = find(table, key + 1);
    table->count += slot->key == 0;
    *slot = (struct iso_pair){key + 1, value};
    return true;
}

bool iso_table_copy(struct iso_table *copy, const struct iso_table *table,
                    const struct iso_backend *backend) {
    size_t size = table->capacity * sizeof(struct iso_pair);
    struct iso_pair *slots = size ? backend->resize(NULL, size) : NULL;
    *copy = (struct iso_table){0};
    if (slots)
        *copy = (struct iso_table){__builtin_memcpy(slots, table->slots, size), table->capacity,
                                   table->count};
    return slots || !size;
}

void iso_table_free(struct iso_table *table, const struct iso_backend *backend) {
    backend->resize(table->slots, 0);
    *table = (struct iso_table){0};
}
