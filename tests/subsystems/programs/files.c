// Names, permissions, sizes and times of files, through libc and through the older syscalls.
#include <fcntl.h>
#include <stdint.h>
#include <sys/stat.h>
#include <sys/time.h>
#include <sys/vfs.h>

#include "show.h"

#ifdef SYS_utimensat_time64
#define SYS_WIDE_UTIMENSAT SYS_utimensat_time64
#else
#define SYS_WIDE_UTIMENSAT SYS_utimensat
#endif

static struct statx status_of(const char *path) {
    struct statx status;
    MUST(statx(AT_FDCWD, path, AT_SYMLINK_NOFOLLOW, STATX_BASIC_STATS, &status));
    return status;
}

static void describe(const char *path) {
    struct statx status = status_of(path);
    printf("%s: mode %o, %u names, %llu bytes\n", path, status.stx_mode, status.stx_nlink,
           status.stx_size);
}

static void show_times(void) {
    struct statx status = status_of("file");
    printf("read at %lld.%09u, written at %lld.%09u\n", status.stx_atime.tv_sec,
           status.stx_atime.tv_nsec, status.stx_mtime.tv_sec, status.stx_mtime.tv_nsec);
}

static void names(void) {
    char target[8] = "-------";
    SHOW(mkdir("folder", 0750));
    SHOW(mkdirat(AT_FDCWD, "folder", 0750));
    SHOW(link("file", "folder/second"));
    SHOW(symlink("../file", "folder/link"));
    SHOW(mkfifo("pipe", 0666));
    SHOW(readlink("folder/link", target, 4));
    puts(target);
    SHOW(renameat2(AT_FDCWD, "pipe", AT_FDCWD, "file", RENAME_NOREPLACE));
    SHOW(rename("pipe", "folder/pipe"));
    describe("folder/second");
    describe("folder/link");
    describe("folder/pipe");
    SHOW(rmdir("folder"));
    SHOW(unlink("folder/second"));
    SHOW(access("folder/second", F_OK));

    char path[4096];
    int here = MUST(open(".", O_RDONLY));
    SHOW(chdir("folder"));
    MUST(getcwd(path, sizeof path) ? 0 : -1);
    puts(strrchr(path, '/'));
    SHOW(syscall(SYS_getcwd, path, 2));
    SHOW(fchdir(here));
    SHOW(chroot("missing"));
}

static void permissions(int fd) {
    SHOW(chmod("file", 0604));
    describe("file");
    SHOW(fchmod(fd, 0640));
    SHOW(chown("file", getuid(), -1));
    SHOW(fchown(fd, -1, getgid()));
    SHOW(syscall(SYS_lchown, "folder/link", -1, -1)); // with 16-bit ids on i386
    describe("file");
    SHOW(status_of("file").stx_uid == getuid());
}

static void sizes(int fd) {
    const off_t far = (5LL << 30) + 3;
    char text[5] = "";
    struct stat status;
    SHOW(pwrite(fd, "tail", 4, far));
    SHOW(fstat(fd, &status) ? -1 : status.st_size);
    SHOW(lseek(fd, -4, SEEK_END));
    SHOW(read(fd, text, 4));
    puts(text);
    SHOW(ftruncate(fd, (4LL << 30) + 1));
    describe("file");
    SHOW(truncate("file", (6LL << 30) + 2));
    describe("file");
    SHOW(fallocate(fd, FALLOC_FL_PUNCH_HOLE | FALLOC_FL_KEEP_SIZE, far, 4096));
    SHOW(syscall(SYS_truncate, "file", -1L));
    SHOW(syscall(SYS_ftruncate, fd, 10L));
    describe("file");
}

static void times(int fd) {
    SHOW(syscall(SYS_utime, "file", (long[]){1000, 2000}));
    show_times();
    SHOW(syscall(SYS_utimes, "file", (long[]){3000, 1, 4000, 999999}));
    show_times();
    SHOW(syscall(SYS_utimes, "file", (long[]){3000, 1000000, 4000, 0}));
    SHOW(syscall(SYS_futimesat, fd, NULL, (long[]){-5000, 2, 6000, 3}));
    show_times();
    // The seconds of a time that is left alone mean nothing, so they may differ.
    SHOW(futimens(fd, (struct timespec[]){{sizeof(long), UTIME_OMIT}, {7000, 4}}));
    show_times();
    SHOW(syscall(SYS_WIDE_UTIMENSAT, fd, NULL, (int64_t[]){1LL << 31, 5, 5000000000, 6}, 0));
    show_times();
    SHOW(syscall(SYS_utime, "file", NULL));
    SHOW(status_of("file").stx_mtime.tv_sec == status_of("file").stx_ctime.tv_sec);
}

static void file_system(int fd) {
    struct statfs by_path, by_descriptor;
    SHOW(statfs(".", &by_path));
    SHOW(fstatfs(fd, &by_descriptor));
    printf("type %x, blocks of %ld bytes, names of %ld\n", (unsigned)by_path.f_type,
           (long)by_path.f_bsize, (long)by_path.f_namelen);
    SHOW(by_path.f_blocks == by_descriptor.f_blocks && by_path.f_bavail <= by_path.f_blocks);
    SHOW(memcmp(&by_path.f_fsid, &by_descriptor.f_fsid, sizeof by_path.f_fsid));
    SHOW(statfs("missing", &by_path));
    SHOW(syscall(SYS_ustat, 0, &by_path));
    SHOW(syscall(SYS_sysfs, 1, "proc"));
    SHOW(syscall(SYS_sysfs, 1, "missing"));
    SHOW(syscall(SYS_sysfs, 3));
}

static void handles(void) {
    struct file_handle *handle = calloc(1, sizeof *handle + MAX_HANDLE_SZ);
    int first = -1, second = -2;
    SHOW(name_to_handle_at(AT_FDCWD, "missing", handle, &first, 0));
    SHOW(first);
    SHOW(name_to_handle_at(AT_FDCWD, "file", handle, &first, 0));
    SHOW(handle->handle_bytes);
    SHOW(name_to_handle_at(AT_FDCWD, "file", handle, &second, 0));
    SHOW(handle->handle_type);
    SHOW(first == second);
    int fd = open_by_handle_at(AT_FDCWD, handle, O_RDONLY);
    SHOW(fd < 0 ? fd : lseek(fd, 0, SEEK_END));
    free(handle);
}

int main(void) {
    umask(027);
    SHOW(umask(022));
    int fd = MUST(open("file", O_CREAT | O_RDWR, 0666));
    names();
    permissions(fd);
    sizes(fd);
    times(fd);
    file_system(fd);
    handles();
    return 0;
}
