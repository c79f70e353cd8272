// Judging files by what they are, whatever path led to them.
#include <errno.h>
#include <fcntl.h>
#include <linux/magic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <sys/vfs.h>
#include <unistd.h>

#include "file_class.h"
#include "private_files.h"
#include "proc.h"
#include "run.h"

enum {
    PIDFD_MAGIC = 0x50494446, // since Linux 6.9, so older headers lack it
};

bool task_find_private(struct iso_task *task, bool from_root, char path[ISO_PATH_MAX], int *error) {
    return task_find_preload(task, path) ||
           private_find_file(task->run->lineup, task->process->variant->core.index, from_root, path,
                             error);
}

bool task_find_program(struct iso_task *task, char path[ISO_PATH_MAX]) {
    return private_find_program(task->run->lineup, task->process->variant->core.index, path);
}

uint64_t task_descriptor_limit(struct iso_task *task) {
    struct rlimit limit = {0};
    prlimit(task->pid, RLIMIT_NOFILE, NULL, &limit);
    return limit.rlim_cur;
}

uint64_t task_descriptor_class(struct iso_task *task, int descriptor) {
    struct stat status;
    if (stat(proc_descriptor(task->pid, descriptor).text, &status) != 0)
        return errno == ENOENT ? 0 : ISO_CLASS_OTHER;
    return iso_file_class(status.st_mode);
}

// In /proc, the first component that is a number names the process.
static long owner_of(const char *path) {
    for (size_t i = 0; path[i]; i++) {
        char *end = NULL;
        long number = strtol(path + i + 1, &end, 10);
        if (path[i] == '/' && number > 0 && (*end == '/' || *end == '\0'))
            return number;
    }
    return 0;
}

static bool is_side_door(struct iso_task *task, int descriptor) {
    struct proc_path path = proc_descriptor(task->pid, descriptor);
    const char *link = path.text;
    char target[PATH_MAX] = "";
    struct statfs file_system;
    if (statfs(link, &file_system) != 0)
        return false;
    if (file_system.f_type == PIDFD_MAGIC || file_system.f_type == ANON_INODE_FS_MAGIC) {
        pid_t target_pid = proc_pidfd_target(task->pid, descriptor);
        return target_pid > 0 && task_is_off_limits(task, target_pid);
    }
    if (file_system.f_type != PROC_SUPER_MAGIC)
        return false;
    struct stat access_mode; // of the link, whose permissions are those of the descriptor
    if (readlink(link, target, sizeof target - 1) < 0 || lstat(link, &access_mode) != 0)
        return true;
    const char *name = strrchr(target, '/');
    if (name && !strcmp(name, "/status"))
        placement_hold(task->run); // for good: whenever it is read, it shows an affinity
    bool writes_memory = name && !strcmp(name, "/mem") && (access_mode.st_mode & S_IWUSR);
    int owner = (int)owner_of(target);
    return writes_memory || (owner > 0 && task_is_off_limits(task, owner));
}

bool task_close_side_door(struct iso_task *task, int descriptor) {
    if (!is_side_door(task, descriptor))
        return false;
    TASK_SERVICE(task, CLOSE, (uint64_t)descriptor);
    return true;
}
