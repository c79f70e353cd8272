// Judging files by what they are, whatever path led to them.
#include <linux/file.h>
#include <linux/fs.h>
#include <linux/magic.h>
#include <linux/proc_fs.h>

#include "file_class.h"
#include "hooks.h"
#include "run.h"

UNEXPORTED(pidfd_pid, pidfd_pid);

bool files_look_up(void) {
    return LOOK_UP(pidfd_pid);
}

// Given any other file, kernel_read warns in the log.
bool file_suits_kernel_read(const struct file *file) {
    return S_ISREG(file_inode(file)->i_mode) && (file->f_mode & FMODE_READ) &&
           file->f_op->read_iter && !file->f_op->read;
}

uint64_t task_descriptor_limit(struct iso_task *task) {
    return task_rlimit(task->self, RLIMIT_NOFILE);
}

uint64_t task_descriptor_class(struct iso_task *task, int descriptor) {
    (void)task;
    struct file *file = fget_raw((unsigned)descriptor);
    if (!file)
        return 0;
    uint64_t class = iso_file_class(file_inode(file)->i_mode);
    fput(file);
    return class;
}

uint64_t task_file_position(struct iso_task *task, int descriptor) {
    (void)task;
    struct file *file = fget_raw((unsigned)descriptor);
    if (!file)
        return 0;
    uint64_t position = (uint64_t)READ_ONCE(file->f_pos);
    fput(file);
    return position;
}

// In /proc, wherever and however it is mounted, the topmost folder names the process.
static struct pid *owner_of(struct dentry *entry) {
    while (!IS_ROOT(entry) && !IS_ROOT(entry->d_parent))
        entry = entry->d_parent;
    int number = 0;
    return kstrtoint((const char *)entry->d_name.name, 10, &number) == 0
               ? find_pid_ns(number, proc_pid_ns(entry->d_sb))
               : NULL;
}

static bool is_side_door(struct iso_task *task, const struct file *file) {
    struct dentry *entry = file->f_path.dentry;
    bool is_in_proc = entry->d_sb->s_magic == PROC_SUPER_MAGIC;
    rcu_read_lock();
    struct pid *owner = is_in_proc ? owner_of(entry) : CALL(pidfd_pid)(file);
    bool is_door = !IS_ERR_OR_NULL(owner) && task_is_foreign(task, owner);
    is_door |= is_in_proc && (file->f_mode & FMODE_WRITE) &&
               !strcmp((const char *)entry->d_name.name, "mem");
    rcu_read_unlock();
    return is_door;
}

bool task_close_side_door(struct iso_task *task, int descriptor) {
    struct file *file = fget_raw((unsigned)descriptor);
    if (!file)
        return false;
    bool is_door = is_side_door(task, file);
    fput(file);
    if (is_door)
        TASK_SERVICE(task, CLOSE, (uint64_t)descriptor);
    return is_door;
}
