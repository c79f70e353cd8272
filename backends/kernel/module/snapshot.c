#include "snapshot.h"

#include <linux/bsearch.h>
#include <linux/file.h>
#include <linux/fs.h>
#include <linux/slab.h>
#include <linux/sort.h>

#include "run.h"

static int by_identity(const void *first, const void *second) {
    const struct control_static_file *a = *(void *const *)first, *b = *(void *const *)second;
    if (a->device != b->device)
        return a->device < b->device ? -1 : 1;
    return (a->inode > b->inode) - (a->inode < b->inode);
}

static int copy_files(struct snapshot *snapshot, const struct control_snapshot *request) {
    size_t count = request->count;
    void *files = vmemdup_user(u64_to_user_ptr(request->files), count * sizeof *snapshot->files);
    if (IS_ERR(files))
        return (int)PTR_ERR(files);
    snapshot->files = files;
    snapshot->by_identity = kvmalloc_array(count, sizeof(void *), GFP_KERNEL_ACCOUNT);
    if (!snapshot->by_identity)
        return -ENOMEM;
    snapshot->count = request->count;
    for (size_t i = 0; i < count; i++)
        snapshot->by_identity[i] = &snapshot->files[i];
    sort(snapshot->by_identity, count, sizeof(void *), by_identity, NULL);
    return 0;
}

int snapshot_load(struct snapshot *snapshot, const struct control_snapshot *request) {
    if (snapshot->store || request->count > CONTROL_MAX_STATIC_FILES)
        return -EINVAL;
    snapshot->store = fget((unsigned)request->store);
    bool is_readable = snapshot->store && file_suits_kernel_read(snapshot->store);
    int error = is_readable ? copy_files(snapshot, request) : -EBADF;
    if (error)
        snapshot_free(snapshot);
    return error;
}

void snapshot_free(struct snapshot *snapshot) {
    if (snapshot->store)
        fput(snapshot->store);
    kvfree(snapshot->files);
    kvfree(snapshot->by_identity);
    *snapshot = (struct snapshot){0};
}

static bool identify(int descriptor, struct control_static_file *identity) {
    struct file *file = fget((unsigned)descriptor);
    if (!file)
        return false;
    struct kstat status;
    bool is_known = vfs_getattr(&file->f_path, &status, STATX_INO, AT_STATX_DONT_SYNC) == 0;
    fput(file);
    if (is_known)
        *identity =
            (struct control_static_file){.device = new_encode_dev(status.dev), .inode = status.ino};
    return is_known;
}

bool task_find_static(struct iso_task *task, int descriptor, uint32_t *file) {
    const struct snapshot *snapshot = &task->run->snapshot;
    struct control_static_file identity, *wanted = &identity, **found = NULL;
    task_leave(task);
    if (identify(descriptor, &identity))
        found =
            bsearch(&wanted, snapshot->by_identity, snapshot->count, sizeof(void *), by_identity);
    task_enter(task);
    if (found)
        *file = (uint32_t)(*found - snapshot->files);
    return found != NULL;
}

bool task_read_static(struct iso_task *task, struct iso_static_place place, void *to, size_t size) {
    const struct snapshot *snapshot = &task->run->snapshot;
    if (place.file >= snapshot->count)
        return false;
    const struct control_static_file *file = &snapshot->files[place.file];
    if (place.offset > file->size || size > file->size - place.offset)
        return false;
    loff_t position = (loff_t)(file->start + place.offset);
    task_leave(task);
    ssize_t moved = kernel_read(snapshot->store, to, size, &position);
    task_enter(task);
    // A read ends early for a task that is killed, which is no fault of the leader's.
    return moved == (ssize_t)size || (!task->is_leader && !task_is_alive(task));
}
