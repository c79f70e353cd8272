// What an executable's ELF headers say about it.
#ifndef ISOCALL_EXECUTABLE_H
#define ISOCALL_EXECUTABLE_H

#include <limits.h>

#include "isocall.h"

struct executable {
    enum iso_abi_id abi;
    char loader[PATH_MAX]; // empty if it is static
};

struct executable_details { // that --diversify needs
    struct executable executable;
    uint64_t fixed_start, fixed_end; // of its segments; both 0 if it can be loaded anywhere
    bool has_own_allocator;
};

// These return NULL, or why the file is no executable of a known ABI.
const char *executable_read(const char *path, struct executable *executable);
const char *executable_read_details(const char *path, struct executable_details *details);

#endif
