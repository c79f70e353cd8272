// Paths that resolve inside a folder as if it were /, symbolic links included.
#ifndef ISOCALL_ROOTS_H
#define ISOCALL_ROOTS_H

#include <limits.h>

// Writes the file's path on this machine to `resolved`, which may be `path`. Returns 0 or errno.
int root_resolve(const char *root, const char *path, char resolved[PATH_MAX]);

#endif
