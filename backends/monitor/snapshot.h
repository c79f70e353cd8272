// The files under the --static folders as they were at the start, in one unlinked file.
#ifndef ISOCALL_SNAPSHOT_H
#define ISOCALL_SNAPSHOT_H

#include <sys/types.h>

#include "backend.h"
#include "options.h"

// Exits if a folder cannot be used. A file that cannot be copied is left out, with a warning.
void snapshot_take(const struct options *options);

// Which file a descriptor of a process refers to.
bool snapshot_find(pid_t pid, int descriptor, uint32_t *file);
// False past the file's end.
bool snapshot_read(struct iso_static_place place, void *to, size_t size);

#endif
