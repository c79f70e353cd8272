#include "roots.h"

#include <errno.h>
#include <fcntl.h>
#include <linux/openat2.h>
#include <stdbool.h>
#include <stdio.h>
#include <string.h>
#include <sys/syscall.h>
#include <unistd.h>

static int open_in(int folder, const char *path) {
    struct open_how how = {.flags = O_PATH | O_CLOEXEC,
                           .resolve = RESOLVE_IN_ROOT | RESOLVE_NO_MAGICLINKS};
    long file;
    // A rename anywhere on the machine makes the kernel give up on a ".."; see openat2(2).
    do
        file = syscall(SYS_openat2, folder, path, &how, sizeof how);
    while (file < 0 && errno == EAGAIN);
    return (int)file;
}

static int name_of(int file, char resolved[PATH_MAX]) {
    char link[32];
    snprintf(link, sizeof link, "/proc/self/fd/%d", file);
    memset(resolved, 0, PATH_MAX); // readlink adds no terminator
    ssize_t length = readlink(link, resolved, PATH_MAX);
    if (length < 0)
        return errno;
    return length < PATH_MAX ? 0 : ENAMETOOLONG;
}

int root_resolve(const char *root, const char *path, char resolved[PATH_MAX]) {
    int folder = open(root, O_PATH | O_DIRECTORY | O_CLOEXEC);
    if (folder < 0)
        return errno;
    int file = open_in(folder, path);
    int error = file < 0 ? errno : name_of(file, resolved);
    if (file >= 0)
        close(file);
    close(folder);
    return error;
}

int root_resolve_program(const char *root, const char *path, char resolved[PATH_MAX]) {
    char other[PATH_MAX];
    bool is_in_usr = !strncmp(path, "/usr/", strlen("/usr/"));
    snprintf(other, sizeof other, "%s%s", is_in_usr ? "" : "/usr",
             path + (is_in_usr ? strlen("/usr") : 0));
    int error = root_resolve(root, path, resolved);
    return error == ENOENT ? root_resolve(root, other, resolved) : error;
}
