// The virtual descriptor table of one variant's process.
//
// A shared descriptor has the leader's number in every variant, and is really open only in the
// leader. A private one is really open in its own variant, at a number far above the shared ones,
// which therefore are what they would be without it.
#ifndef ISOCALL_DESCRIPTORS_H
#define ISOCALL_DESCRIPTORS_H

#include "table.h"

enum iso_descriptor {
    ISO_DESCRIPTOR_UNKNOWN, // closed, or shared since before the run
    ISO_DESCRIPTOR_SHARED,
    ISO_DESCRIPTOR_PRIVATE,
};

struct iso_descriptor_entry {
    enum iso_descriptor state;
    uint8_t route;              // the backend's own note; 0 again whenever the class is
    uint64_t class;             // of a shared one, in the leader; 0 until a rule has asked
    struct iso_table positions; // of a directory, by their aliases
};

struct iso_descriptors {
    struct iso_descriptor_entry *entries;
    size_t count;
    size_t changed_from, changed_to; // for whoever keeps a copy, and resets them
};

void iso_descriptors_touch(struct iso_descriptors *table, size_t from, size_t to);
enum iso_descriptor iso_descriptor_get(const struct iso_descriptors *table, int64_t number);
// False if there is no memory for it.
bool iso_descriptor_set(struct iso_descriptors *table, const struct iso_backend *backend,
                        int64_t number, enum iso_descriptor state);
// Asks the backend only the first time.
uint64_t iso_descriptor_class(struct iso_descriptors *table, const struct iso_backend *backend,
                              struct iso_task *task, int number);
// NULL if it has none, or with `creates`, if there is no memory for them.
struct iso_table *iso_descriptor_positions(struct iso_descriptors *table,
                                           const struct iso_backend *backend, int64_t number,
                                           bool creates);
int iso_descriptor_first_free(const struct iso_descriptors *table, int minimum);
bool iso_descriptors_copy(struct iso_descriptors *copy, const struct iso_descriptors *table,
                          const struct iso_backend *backend);
void iso_descriptors_free(struct iso_descriptors *table, const struct iso_backend *backend);

#endif
