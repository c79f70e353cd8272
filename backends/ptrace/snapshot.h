// The files under the --static folders as they were at the start, in one unlinked file.
#ifndef ISOCALL_SNAPSHOT_H
#define ISOCALL_SNAPSHOT_H

#include "backend.h"
#include "options.h"

// Exits if a folder cannot be used. A file that cannot be copied is left out, with a warning.
void snapshot_take(const struct options *options);

// As in struct iso_backend.
bool snapshot_find(struct iso_task *task, int descriptor, uint32_t *file);
bool snapshot_read(struct iso_task *task, struct iso_static_place place, void *to, size_t size);

#endif
