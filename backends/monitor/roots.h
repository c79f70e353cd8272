// Paths that resolve inside a folder as if it were /, symbolic links included.
#ifndef ISOCALL_ROOTS_H
#define ISOCALL_ROOTS_H

#include <limits.h>

// Writes the file's path on this machine to `resolved`, which may be `path`. Returns 0 or errno.
int root_resolve(const char *root, const char *path, char resolved[PATH_MAX]);
// The same, with /bin and /usr/bin as one, and so /sbin, even where the root keeps them apart.
int root_resolve_program(const char *root, const char *path, char resolved[PATH_MAX]);

#endif
