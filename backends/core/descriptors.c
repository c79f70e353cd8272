#include "descriptors.h"

enum {
    MAX_DESCRIPTORS = 1 << 22, // four times the kernel's default ceiling; see nr_open in proc(5)
};

static struct iso_descriptor_entry *find(const struct iso_descriptors *table, int64_t number) {
    return (uint64_t)number < table->count ? &table->entries[number] : NULL;
}

static struct iso_descriptor_entry *create(struct iso_descriptors *table,
                                           const struct iso_backend *backend, int64_t number) {
    if ((uint64_t)number >= table->count && (uint64_t)number < MAX_DESCRIPTORS) {
        size_t count = iso_min(2 * ((uint64_t)number + 1), MAX_DESCRIPTORS);
        struct iso_descriptor_entry *entries =
            backend->resize(table->entries, count * sizeof *entries);
        if (!entries)
            return NULL;
        __builtin_memset(entries + table->count, 0, (count - table->count) * sizeof *entries);
        table->entries = entries;
        table->count = count;
    }
    return find(table, number);
}

void iso_descriptors_touch(struct iso_descriptors *table, size_t from, size_t to) {
    table->changed_from = table->changed_to ? iso_min(table->changed_from, from) : from;
    table->changed_to = to > table->changed_to ? to : table->changed_to;
}

enum iso_descriptor iso_descriptor_get(const struct iso_descriptors *table, int64_t number) {
    const struct iso_descriptor_entry *entry = find(table, number);
    return entry ? entry->state : ISO_DESCRIPTOR_UNKNOWN;
}

bool iso_descriptor_set(struct iso_descriptors *table, const struct iso_backend *backend,
                        int64_t number, enum iso_descriptor state) {
    bool is_closed = state == ISO_DESCRIPTOR_UNKNOWN;
    struct iso_descriptor_entry *entry =
        is_closed ? find(table, number) : create(table, backend, number);
    if (!entry)
        return is_closed;
    entry->state = state;
    entry->class = entry->route = 0;
    iso_descriptors_touch(table, (size_t)number, (size_t)number + 1);
    iso_table_free(&entry->positions, backend);
    return true;
}

uint64_t iso_descriptor_class(struct iso_descriptors *table, const struct iso_backend *backend,
                              struct iso_task *task, int number) {
    if (number == ISO_AT_FDCWD)
        return ISO_CLASS_DIRECTORY;
    struct iso_descriptor_entry *entry = find(table, number);
    uint64_t class = entry && entry->class ? entry->class : backend->descriptor_class(task, number);
    entry = class ? create(table, backend, number) : NULL;
    if (entry && entry->class != class) {
        entry->class = class;
        iso_descriptors_touch(table, (size_t)number, (size_t)number + 1);
    }
    return class ? class : ISO_CLASS_OTHER;
}

struct iso_table *iso_descriptor_positions(struct iso_descriptors *table,
                                           const struct iso_backend *backend, int64_t number,
                                           bool creates) {
    struct iso_descriptor_entry *entry =
        creates ? create(table, backend, number) : find(table, number);
    return entry && (creates || entry->positions.count > 0) ? &entry->positions : NULL;
}

int iso_descriptor_first_free(const struct iso_descriptors *table, int minimum) {
    while (iso_descriptor_get(table, minimum) != ISO_DESCRIPTOR_UNKNOWN)
        minimum++;
    return minimum;
}

bool iso_descriptors_copy(struct iso_descriptors *copy, const struct iso_descriptors *table,
                          const struct iso_backend *backend) {
    iso_descriptors_touch(copy, 0, table->count);
    for (size_t i = table->count; i-- > 0;) {
        const struct iso_descriptor_entry *entry = &table->entries[i];
        if (entry->state == ISO_DESCRIPTOR_UNKNOWN && entry->positions.count == 0)
            continue;
        struct iso_descriptor_entry *twin = create(copy, backend, (int64_t)i);
        if (!twin || !iso_table_copy(&twin->positions, &entry->positions, backend))
            return false;
        twin->state = entry->state;
    }
    return true;
}

void iso_descriptors_free(struct iso_descriptors *table, const struct iso_backend *backend) {
    for (size_t i = 0; i < table->count; i++)
        iso_table_free(&table->entries[i].positions, backend);
    backend->resize(table->entries, 0);
    *table = (struct iso_descriptors){0};
}
