// Changing the names, sizes, owners, times and attributes of files.
#include <linux/fcntl.h>
#include <linux/fs.h>
#include <linux/stat.h>
#include <linux/time_types.h>
#include <linux/utime.h>
#include <linux/xattr.h>

#include "scenario.h"

SCENARIO(names) {
    new_file("a");
    CALL(mkdir, TEXT("folder"), 0700);
    CALL(mkdirat, AT_FDCWD, TEXT("other"), 0700);
    CALL(mknod, TEXT("fifo"), S_IFIFO | 0600, 0);
    CALL(mknodat, AT_FDCWD, TEXT("regular"), S_IFREG | 0600, 0);
    CALL(link, TEXT("a"), TEXT("bb"));
    CALL(linkat, AT_FDCWD, TEXT("a"), AT_FDCWD, TEXT("ccc"), 0);
    CALL(symlink, TEXT("a"), TEXT("dd"));
    CALL(symlinkat, TEXT("a"), AT_FDCWD, TEXT("ee"));
    CALL(rename, TEXT("bb"), TEXT("f"));
    CALL(renameat, AT_FDCWD, TEXT("f"), AT_FDCWD, TEXT("gg"));
    CALL(renameat2, AT_FDCWD, TEXT("gg"), AT_FDCWD, TEXT("h"), RENAME_NOREPLACE);
    CALL(unlink, TEXT("h"));
    CALL(unlinkat, AT_FDCWD, TEXT("ccc"), 0);
    CALL(rmdir, TEXT("other"));
    CALL(chdir, TEXT("folder"));
    CALL(fchdir, SET_UP(open, "..", O_RDONLY));
}

SCENARIO(sizes_and_modes) {
    int fd = new_file("file");
    CALL(truncate, TEXT("file"), 9);
    CALL_32(truncate64, TEXT("file"), WIDE(8));
    CALL(ftruncate, fd, 7);
    CALL_32(ftruncate64, fd, WIDE(6));
    CALL(umask, 027);
    CALL(chmod, TEXT("file"), 0640);
    CALL(fchmod, fd, 0600);
    CALL(fchmodat, AT_FDCWD, TEXT("file"), 0640);
    CALL(fchmodat2, AT_FDCWD, TEXT("file"), 0600, AT_SYMLINK_NOFOLLOW);
}

SCENARIO(owners) {
    int fd = new_file("file");
    CALL(chown, TEXT("file"), -1, -1);
    CALL(lchown, TEXT("file"), -1, -1);
    CALL(fchown, fd, -1, -1);
    CALL_32(chown32, TEXT("file"), -1, -1);
    CALL_32(lchown32, TEXT("file"), -1, -1);
    CALL_32(fchown32, fd, -1, -1);
    CALL(fchownat, AT_FDCWD, TEXT("file"), -1, -1, 0);
}

#define TWO_TIMES(tag) INS(struct tag, {1, 2}, {3, 4})

SCENARIO(file_times) {
    new_file("file");
    CALL(utime, TEXT("file"), IN(struct utimbuf, 1, 2));
    CALL(utimes, TEXT("file"), TWO_TIMES(__kernel_old_timeval));
    CALL(futimesat, AT_FDCWD, TEXT("file"), TWO_TIMES(__kernel_old_timeval));
    CALL(utimensat, AT_FDCWD, TEXT("file"), TWO_TIMES(__kernel_old_timespec), 0);
    CALL_32(utimensat_time64, AT_FDCWD, TEXT("file"), TWO_TIMES(__kernel_timespec), 0);
}

SCENARIO(extended_attributes) {
    int fd = new_file("file");
    CALL(setxattr, TEXT("file"), TEXT("user.a"), SIZED_BYTES("one"), 0);
    CALL(lsetxattr, TEXT("file"), TEXT("user.b"), SIZED_BYTES("two"), 0);
    CALL(fsetxattr, fd, TEXT("user.c"), SIZED_BYTES("three"), XATTR_CREATE);
    CALL(setxattrat, AT_FDCWD, TEXT("file"), 0, TEXT("user.d"),
         SIZED_IN(struct xattr_args, (uintptr_t)BYTES("four"), 4, 0));
    CALL(getxattr, TEXT("file"), TEXT("user.a"), ROOM(20));
    CALL(getxattr, TEXT("file"), TEXT("user.a"), poisoned(20), 0);
    CALL(getxattr, TEXT("file"), TEXT("user.a"), ROOM(1));
    CALL(lgetxattr, TEXT("file"), TEXT("user.b"), ROOM(20));
    CALL(fgetxattr, fd, TEXT("user.c"), ROOM(20));
    CALL(getxattrat, AT_FDCWD, TEXT("file"), 0, TEXT("user.d"),
         SIZED_IN(struct xattr_args, (uintptr_t)poisoned(20), 20, 0));
    CALL(listxattr, TEXT("file"), ROOM(200));
    CALL(llistxattr, TEXT("file"), ROOM(200));
    CALL(flistxattr, fd, ROOM(200));
    CALL(listxattrat, AT_FDCWD, TEXT("file"), 0, ROOM(200));
    CALL(removexattr, TEXT("file"), TEXT("user.a"));
    CALL(lremovexattr, TEXT("file"), TEXT("user.b"));
    CALL(fremovexattr, fd, TEXT("user.c"));
    CALL(removexattrat, AT_FDCWD, TEXT("file"), 0, TEXT("user.d"));
    CALL(file_getattr, AT_FDCWD, TEXT("file"), SIZED_OUT(struct file_attr), 0);
    CALL(file_getattr, AT_FDCWD, TEXT("file"), ROOM(100), 0);
    CALL(file_setattr, AT_FDCWD, TEXT("file"), SIZED_IN(struct file_attr, 0), 0);
}
