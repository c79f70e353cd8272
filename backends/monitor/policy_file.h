// The policy table that --policy names: a file, or one that is built in.
#ifndef ISOCALL_POLICY_FILE_H
#define ISOCALL_POLICY_FILE_H

#include "policy.h"

struct policy_file {
    struct iso_policy policy;
    const uint8_t *table;
    size_t size;
};

// Exits with a message if the table cannot be used.
void policy_file_load(struct policy_file *file, const char *name);

#endif
