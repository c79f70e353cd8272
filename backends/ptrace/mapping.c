// A follower's own mapping of a file that the leader has open, or of a copy of it.
#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

#include "proc.h"
#include "task.h"

struct mapping_plan {
    dev_t device;
    ino_t inode;
    struct proc_path link;
    char name[PATH_MAX]; // for a follower that has given up the right to follow the link
};

int task_plan_mapping(struct iso_task *task, int descriptor, bool is_shared, struct iso_plan *plan,
                      uint64_t *file_size) {
    struct mapping_plan file = {.link = proc_descriptor(task->pid, descriptor)};
    struct stat status, access_mode; // the link's permissions are those of the descriptor
    if (descriptor < 0 || stat(file.link.text, &status) != 0 ||
        lstat(file.link.text, &access_mode) != 0 ||
        readlink(file.link.text, file.name, sizeof file.name - 1) < 0)
        return EBADF;
    if (!(access_mode.st_mode & S_IRUSR))
        return EACCES;
    // Only for a read-only descriptor does the kernel keep mprotect from making it writable.
    if (!S_ISREG(status.st_mode) || (is_shared && (access_mode.st_mode & S_IWUSR)))
        return ENODEV;
    file.device = status.st_dev;
    file.inode = status.st_ino;
    *file_size = (uint64_t)status.st_size;
    plan->size = sizeof file;
    memcpy(plan->data, &file, sizeof file);
    return 0;
}

// Returns the follower's descriptor, or a negative number.
static int open_same(struct iso_task *task, const char *path, const struct mapping_plan *file) {
    uint64_t address = task_lend(task, path, strlen(path) + 1);
    int flags = O_RDONLY | O_CLOEXEC | O_NONBLOCK | O_NOCTTY;
    int opened = (int)TASK_SERVICE(
        task, OPENAT, (uint32_t)AT_FDCWD, address,
        (uint64_t)flags | iso_to_native(&task->thread.call, ISO_SET_OPEN_FLAGS, ISO_O_LARGEFILE));
    struct stat status;
    if (opened < 0 || (stat(proc_descriptor(task->pid, opened).text, &status) == 0 &&
                       status.st_dev == file->device && status.st_ino == file->inode))
        return opened;
    TASK_SERVICE(task, CLOSE, (uint64_t)opened);
    return -1;
}

int task_open_planned(struct iso_task *task, struct iso_plan plan) {
    struct mapping_plan file;
    if (plan.size != sizeof file)
        return -EINVAL;
    memcpy(&file, plan.data, sizeof file);
    int opened = open_same(task, file.link.text, &file);
    opened = opened >= 0 ? opened : open_same(task, file.name, &file);
    return opened >= 0 ? opened : -EACCES;
}

// The monitor's own descriptor of a file that the task has open.
static int reopen(const struct iso_task *task, int descriptor, int access_mode) {
    return open(proc_descriptor(task->pid, descriptor).text,
                access_mode | O_CLOEXEC | O_NONBLOCK | O_NOCTTY);
}

static bool close_after(int file, bool is_done) {
    if (file >= 0)
        close(file);
    return is_done;
}

bool task_read_mapped(struct iso_task *task, int descriptor, uint64_t offset, void *to,
                      size_t size) {
    int file = reopen(task, descriptor, O_RDONLY);
    return close_after(file, file >= 0 && pread(file, to, size, (off_t)offset) == (ssize_t)size);
}

int task_create_copy(struct iso_task *task, uint64_t size) {
    static const char name[] = "copy of the leader's file";
    int copy = (int)TASK_SERVICE(task, MEMFD_CREATE, task_lend(task, name, sizeof name),
                                 MFD_CLOEXEC | MFD_ALLOW_SEALING);
    if (copy < 0)
        return copy;
    int file = reopen(task, copy, O_WRONLY);
    if (close_after(file, file >= 0 && ftruncate(file, (off_t)size) == 0))
        return copy;
    TASK_SERVICE(task, CLOSE, (uint64_t)copy);
    return -ENOMEM;
}

bool task_write_copy(struct iso_task *task, int copy, uint64_t offset, const void *from,
                     size_t size) {
    int file = reopen(task, copy, O_WRONLY);
    return close_after(file, file >= 0 && pwrite(file, from, size, (off_t)offset) == (ssize_t)size);
}

// With the seal, a shared mapping cannot be made writable, as the leader's cannot.
int task_seal_copy(struct iso_task *task, int copy, bool is_whole) {
    if (is_whole && !TASK_SERVICE(task, FCNTL, (uint64_t)copy, F_ADD_SEALS, F_SEAL_FUTURE_WRITE))
        return copy;
    TASK_SERVICE(task, CLOSE, (uint64_t)copy);
    return -ENOMEM;
}
