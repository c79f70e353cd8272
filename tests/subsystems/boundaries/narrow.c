// The older syscalls of i386, whose results have fewer bits than the values that they report.
#include <asm/stat.h>
#include <linux/fcntl.h>
#include <linux/utsname.h>
#include <sys/syscall.h>

#include "../../programs/scenario.h"

enum {
    OVERFLOW_ID = 65534,
    LARGE_ID = 100000
};

SCENARIO(size) {
    struct stat status;
    CHECK(syscall(SYS_stat, "small", &status) == 0 && status.st_size == 5);
    CHECK_FAILS(syscall(SYS_stat, "large", &status), EOVERFLOW);
}

SCENARIO(offset) {
    int fd = syscall(SYS_open, "large", O_RDONLY);
    CHECK(syscall(SYS_lseek, fd, 7L, SEEK_SET) == 7);
    CHECK_FAILS(syscall(SYS_lseek, fd, 0L, SEEK_END), EOVERFLOW);
}

// Each variant checks what its own form should give it.
SCENARIO(owner) {
    struct stat status;
    CHECK(syscall(SYS_stat, "small", &status) == 0);
    CHECK(status.st_uid == (sizeof status.st_uid == 2 ? OVERFLOW_ID : LARGE_ID));
    CHECK(syscall(SYS_getuid) == (long)status.st_uid);
}

#ifdef SYS_oldstat
SCENARIO(first_forms) {
    struct __old_kernel_stat status;
    struct old_utsname names;
    struct oldold_utsname short_names;
    CHECK(syscall(SYS_oldstat, "/proc", &status) == 0 && status.st_ino == 1);
    CHECK(syscall(SYS_oldfstat, syscall(SYS_open, "/proc", O_RDONLY), &status) == 0 &&
          status.st_mode == 040555);
    CHECK_FAILS(syscall(SYS_oldlstat, "missing", &status), ENOENT);
    CHECK(syscall(SYS_olduname, &names) == 0 && strcmp(names.sysname, "Linux") == 0);
    CHECK(syscall(SYS_oldolduname, &short_names) == 0);
    CHECK(strncmp(short_names.release, names.release, __OLD_UTS_LEN) == 0);
}
#endif
