// A follower's own mapping of a file that the leader has open, or of a copy of it.
#include <linux/file.h>
#include <linux/mm.h>
#include <linux/shmem_fs.h>

#include "run.h"

static void set_mapped(struct iso_task *task, struct file *file) {
    spin_lock(&task->run->lock);
    swap(task->mapped, file);
    spin_unlock(&task->run->lock);
    if (file)
        fput(file);
}

void task_forget_mapping(struct iso_task *task) {
    set_mapped(task, NULL);
}

// The plan is empty: a follower on this machine takes the file from its twin.
int task_plan_mapping(struct iso_task *task, int descriptor, bool is_shared, struct iso_plan *plan,
                      uint64_t *file_size) {
    struct file *file = fget((unsigned)descriptor);
    if (!file)
        return EBADF;
    set_mapped(task, file);
    plan->size = 0;
    *file_size = (uint64_t)i_size_read(file_inode(file));
    if (!(file->f_mode & FMODE_READ))
        return EACCES;
    // Only for a read-only descriptor does the kernel keep mprotect from making it writable.
    return !S_ISREG(file_inode(file)->i_mode) || (is_shared && (file->f_mode & FMODE_WRITE))
               ? ENODEV
               : 0;
}

// Opens it anew, since the leader's own would keep its locks and its right to write.
static int open_mapped(struct iso_task *task) {
    int descriptor = get_unused_fd_flags(O_CLOEXEC);
    if (descriptor < 0)
        return descriptor;
    task_leave(task);
    struct file *own =
        dentry_open(&task->mapped->f_path, O_RDONLY | O_LARGEFILE | O_NONBLOCK, current_cred());
    task_enter(task);
    if (IS_ERR(own)) {
        put_unused_fd((unsigned)descriptor);
        return -EACCES;
    }
    fd_install((unsigned)descriptor, own);
    return descriptor;
}

int task_open_planned(struct iso_task *task, struct iso_plan plan) {
    (void)plan;
    spin_lock(&task->run->lock);
    const struct iso_task *leader = task_twin(task->run, ISO_LEADER, task->thread.id);
    struct file *file = leader && leader->mapped ? get_file(leader->mapped) : NULL;
    spin_unlock(&task->run->lock);
    set_mapped(task, file);
    return file ? open_mapped(task) : -EBADF;
}

bool task_read_mapped(struct iso_task *task, int descriptor, uint64_t offset, void *to,
                      size_t size) {
    (void)descriptor;
    loff_t position = (loff_t)offset;
    task_leave(task);
    bool is_read = file_suits_kernel_read(task->mapped) &&
                   kernel_read(task->mapped, to, size, &position) == (ssize_t)size;
    task_enter(task);
    return is_read;
}

// The task holds the copy itself, so its handle stands for nothing.
int task_create_copy(struct iso_task *task, uint64_t size) {
    struct file *copy = shmem_file_setup("copy of the leader's file", (loff_t)size, VM_NORESERVE);
    if (IS_ERR(copy))
        return -ENOMEM;
    copy->f_flags |= O_LARGEFILE;
    set_mapped(task, copy);
    return 0;
}

bool task_write_copy(struct iso_task *task, int copy, uint64_t offset, const void *from,
                     size_t size) {
    (void)copy;
    loff_t position = (loff_t)offset;
    task_leave(task);
    bool is_written = kernel_write(task->mapped, from, size, &position) == (ssize_t)size;
    task_enter(task);
    return is_written;
}

int task_seal_copy(struct iso_task *task, int copy, bool is_whole) {
    (void)copy;
    return is_whole ? open_mapped(task) : -ENOMEM;
}
