// From a path on the command line to an executable, its ABI, its root and its loader.
#ifndef ISOCALL_PROGRAM_H
#define ISOCALL_PROGRAM_H

#include <limits.h>

#include "options.h"

struct program {
    const char *given;
    enum iso_abi_id abi;
    char path[PATH_MAX];
    char root[PATH_MAX];
    char loader[PATH_MAX]; // empty if the kernel can start the program by itself
};

// Exits with a message if the program cannot run here.
void program_find(struct program *program, const char *given, const struct options *options);

#endif
