// Looking at files and directories, and watching them.
#include <asm/stat.h>
#include <asm/statfs.h>
#include <linux/fanotify.h>
#include <linux/fcntl.h>
#include <linux/fs.h>
#include <linux/inotify.h>
#include <linux/stat.h>

#include "scenario.h"

#ifdef __i386__
static struct stat64 *stat64_room(void) {
    struct stat64 *status = with_gaps(OUT(struct stat64));
    WAIVE(status->__st_ino); // a follower gets 0 for this obsolete copy of st_ino
    return status;
}
#endif

SCENARIO(file_status) {
    int fd = new_file("file");
    SET_UP(symlink, "file", "link");
    CALL(statx, AT_FDCWD, TEXT("file"), 0, ~STATX__RESERVED, OUT(struct statx));
    CALL(stat, TEXT("file"), OUT(struct stat));
    CALL(stat, TEXT("/dev/null"), OUT(struct stat));
    CALL(stat, TEXT("missing"), OUT(struct stat));
    CALL(lstat, TEXT("link"), OUT(struct stat));
    CALL(fstat, fd, OUT(struct stat));
    CALL_64(newfstatat, AT_FDCWD, TEXT("file"), OUT(struct stat), 0);
    CALL_32(stat64, TEXT("file"), stat64_room());
    CALL_32(lstat64, TEXT("link"), stat64_room());
    CALL_32(fstat64, fd, stat64_room());
    CALL_32(fstatat64, AT_FDCWD, TEXT("file"), stat64_room(), 0);
    CALL_32(oldstat, TEXT("/dev/null"), OUT(struct __old_kernel_stat));
    CALL_32(oldlstat, TEXT("/dev/null"), OUT(struct __old_kernel_stat));
    CALL_32(oldfstat, SET_UP(open, "/dev/null", O_RDONLY), OUT(struct __old_kernel_stat));
    CALL(access, TEXT("file"), 0);
    CALL(faccessat, AT_FDCWD, TEXT("file"), 0);
    CALL(faccessat2, AT_FDCWD, TEXT("file"), 0, AT_EACCESS);
    CALL(readlink, TEXT("link"), ROOM(2));
    CALL(readlinkat, AT_FDCWD, TEXT("link"), ROOM(20));
    CALL(getcwd, ROOM(PAGE));
}

SCENARIO(file_system_status) {
    int fd = new_file("file");
    CALL(statfs, TEXT("file"), OUT(struct statfs));
    CALL(fstatfs, fd, OUT(struct statfs));
    CALL_32(statfs64, TEXT("file"), sizeof(struct statfs64), OUT(struct statfs64));
    CALL_32(fstatfs64, fd, sizeof(struct statfs64), OUT(struct statfs64));

    struct usage { // struct ustat, which the kernel's headers leave out
        int free_blocks;
        unsigned long free_inodes;
        char names[12];
    };
    struct stat status;
    SET_UP(stat, "/dev/null", &status);
    CALL(ustat, status.st_dev, OUT(struct usage));
    CALL(sysfs, 1, TEXT("proc"));
    CALL(sysfs, 3);
}

static uint32_t *handle_room(uint32_t size) {
    uint32_t *handle = poisoned(2 * sizeof(uint32_t) + size);
    *handle = size;
    return handle;
}

SCENARIO(file_handles) {
    int fd = new_file("file");
    uint32_t *handle = handle_room(64);
    if (CALL(name_to_handle_at, AT_FDCWD, TEXT("file"), handle, OUT(int), 0) == 0)
        CALL(open_by_handle_at, fd, copied(handle, 2 * sizeof *handle + *handle), O_RDONLY);
    CALL(name_to_handle_at, AT_FDCWD, TEXT("file"), handle_room(0), OUT(int), 0);
    CALL(name_to_handle_at, AT_FDCWD, TEXT("file"), handle_room(64), OUT(uint64_t),
         AT_HANDLE_MNT_ID_UNIQUE);
}

SCENARIO(directories) {
    new_file("a");
    new_file("a longer name");
    CALL(getdents, SET_UP(open, ".", O_RDONLY), with_gaps(poisoned(500)), 500);
    CALL(getdents64, SET_UP(open, ".", O_RDONLY), with_gaps(poisoned(500)), 500);
}

SCENARIO(watching) {
    CALL(inotify_init);
    int fd = CALL(inotify_init1, IN_NONBLOCK);
    int watch = CALL(inotify_add_watch, fd, TEXT("."), IN_CREATE);
    CALL(inotify_rm_watch, fd, watch);
    fd = CALL(fanotify_init, FAN_REPORT_FID, O_RDONLY);
    CALL(fanotify_mark, fd, FAN_MARK_ADD, WIDE(FAN_CREATE), AT_FDCWD, TEXT("."));
}
