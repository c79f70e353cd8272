// Extended attributes, by path, by link, by descriptor and through the general syscalls.
#include <fcntl.h>
#include <stdint.h>
#include <sys/xattr.h>

#include "show.h"

// Newer than the libc, and with the same number on every ABI.
enum {
    SETXATTRAT = 463,
    GETXATTRAT,
    LISTXATTRAT,
    REMOVEXATTRAT,
    FILE_GETATTR = 468,
    FILE_SETATTR
};

struct value {
    uint64_t address;
    uint32_t size, flags;
};

static char buffer[32];

// Also shows what the call has left alone.
static void show_buffer(void) {
    for (size_t i = 0; i < sizeof buffer; i++)
        putchar(buffer[i] ? buffer[i] : '0');
    putchar('\n');
    memset(buffer, '-', sizeof buffer);
}

static void classic(int fd) {
    SHOW(setxattr("link", "user.colour", "green", 5, XATTR_CREATE));
    SHOW(fsetxattr(fd, "user.colour", "red", 3, XATTR_CREATE));
    SHOW(lsetxattr("link", "user.colour", "red", 3, 0));
    SHOW(getxattr("link", "user.colour", NULL, 0));
    SHOW(getxattr("link", "user.colour", buffer, 2));
    SHOW(lgetxattr("link", "user.colour", buffer, sizeof buffer));
    SHOW(fgetxattr(fd, "user.colour", buffer, sizeof buffer));
    show_buffer();
    SHOW(flistxattr(fd, NULL, 0));
    SHOW(llistxattr("link", buffer, sizeof buffer));
    SHOW(listxattr("link", buffer, sizeof buffer));
    show_buffer();
    SHOW(lremovexattr("link", "user.colour"));
    SHOW(removexattr("link", "user.colour"));
    SHOW(fremovexattr(fd, "user.colour"));
}

static void general(int fd) {
    struct value given = {(uintptr_t)"round", 5, 0}, room = {(uintptr_t)buffer, sizeof buffer, 0};
    SHOW(syscall(SETXATTRAT, AT_FDCWD, "file", 0, "user.shape", &given, sizeof given));
    SHOW(syscall(GETXATTRAT, fd, "", AT_EMPTY_PATH, "user.shape", &room, sizeof room));
    show_buffer();
    SHOW(syscall(LISTXATTRAT, fd, NULL, AT_EMPTY_PATH, buffer, sizeof buffer));
    show_buffer();
    SHOW(syscall(REMOVEXATTRAT, AT_FDCWD, "file", 0, "user.shape"));
    SHOW(syscall(GETXATTRAT, AT_FDCWD, "file", 0, "user.shape", &room, sizeof room));
}

static void inode(void) {
    enum {
        NO_DUMP = 0x80
    };
    uint64_t settings[4] = {NO_DUMP};
    SHOW(syscall(FILE_SETATTR, AT_FDCWD, "file", settings, sizeof settings, 0));
    memset(settings, 0xff, sizeof settings);
    SHOW(syscall(FILE_GETATTR, AT_FDCWD, "file", settings, sizeof settings, 0));
    SHOW(settings[0] & NO_DUMP);
    SHOW(settings[3] == 0);
}

int main(void) {
    int fd = MUST(open("file", O_CREAT | O_RDWR, 0600));
    MUST(symlink("file", "link"));
    memset(buffer, '-', sizeof buffer);
    classic(fd);
    general(fd);
    inode();
    return 0;
}
