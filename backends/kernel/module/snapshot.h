// The launcher's snapshot of the static files.
#ifndef ISOCALL_KERNEL_SNAPSHOT_H
#define ISOCALL_KERNEL_SNAPSHOT_H

#include "control.h"

struct snapshot {
    struct file *store; // NULL without static files
    uint32_t count;
    struct control_static_file *files;
    const struct control_static_file **by_identity;
};

// Returns 0, or a negative errno.
int snapshot_load(struct snapshot *snapshot, const struct control_snapshot *request);
void snapshot_free(struct snapshot *snapshot);

// As in struct iso_backend.
bool task_find_static(struct iso_task *task, int descriptor, uint32_t *file);
bool task_read_static(struct iso_task *task, struct iso_static_place place, void *to, size_t size);

#endif
