// What an executable's ELF header says about it.
#ifndef ISOCALL_EXECUTABLE_H
#define ISOCALL_EXECUTABLE_H

#include <limits.h>

#include "isocall.h"

struct executable {
    enum iso_abi_id abi;
    char loader[PATH_MAX]; // empty if it is static
};

// Returns NULL, or why the file is no executable of a known ABI.
const char *executable_read(const char *path, struct executable *executable);

#endif
