#include "private_files.h"

#include <linux/magic.h>
#include <sys/stat.h>
#include <sys/vfs.h>
#include <unistd.h>

#include "roots.h"

_Static_assert(ISO_PATH_MAX == PATH_MAX, "paths fit both ways");

static bool is_since(struct timespec time, struct timespec start) {
    return time.tv_sec != start.tv_sec ? time.tv_sec > start.tv_sec : time.tv_nsec >= start.tv_nsec;
}

// The times of such a file only say when it was first looked up.
static bool is_made_by_kernel(const char *path) {
    struct statfs system;
    return statfs(path, &system) == 0 &&
           (system.f_type == SYSFS_MAGIC || system.f_type == PROC_SUPER_MAGIC);
}

static bool must_be_shared(const struct lineup *lineup, const char *path) {
    struct stat status;
    return stat(path, &status) == 0 && !S_ISDIR(status.st_mode) &&
           (!S_ISREG(status.st_mode) ||
            (is_since(status.st_ctim, lineup->start) && !is_made_by_kernel(path)));
}

bool private_find_file(const struct lineup *lineup, unsigned variant, bool from_root,
                       char path[ISO_PATH_MAX], int *error) {
    // What the run has written is on the leader's file system, and all variants must see that.
    if (must_be_shared(lineup, path))
        return false;
    *error = root_resolve(from_root ? lineup->seats[variant].program.root : "/", path, path);
    return *error || !must_be_shared(lineup, path);
}

bool private_find_program(const struct lineup *lineup, unsigned variant, char path[ISO_PATH_MAX]) {
    return access(path, F_OK) != 0 &&
           root_resolve_program(lineup->seats[variant].program.root, path, path) == 0;
}
