// Mounts, names, quotas, swap and modules, as an ordinary user in namespaces of the program's own.
// What those do not cover fails there, so nothing reaches the machine.
#include <fcntl.h>
#include <grp.h>
#include <linux/reboot.h>
#include <sched.h>
#include <stdint.h>
#include <sys/klog.h>
#include <sys/mount.h>
#include <sys/prctl.h>
#include <sys/quota.h>
#include <sys/stat.h>
#include <sys/statvfs.h>
#include <sys/swap.h>
#include <sys/utsname.h>

#include "show.h"

// Newer than the libc, and the same on every ABI.
enum {
    STATMOUNT = 457,
    LISTMOUNT,
    OPEN_TREE_ATTR = 467,
    LISTNS = 470
};
enum {
    UNIQUE_MOUNT_ID = 0x4000,
    MOUNT_POINT = 0x10,
    TYPE_NAME = 0x20
};

struct request {
    uint32_t size, fd;
    uint64_t id, parameter, namespace;
};

struct mount_status {
    uint32_t size, before_type[8], type, before_point[17], point, rest[100];
    char text[512];
};

static void put(const char *path, const char *format, unsigned id) {
    int fd = MUST(open(path, O_WRONLY));
    MUST(dprintf(fd, format, id));
    MUST(close(fd));
}

static int leave_the_machine(void) {
    enum {
        NOBODY = 65534
    };
    if (geteuid() == 0) {
        MUST(chmod(".", 0777));
        MUST(setgroups(0, NULL));
        MUST(setgid(NOBODY));
        MUST(setuid(NOBODY));
        MUST(prctl(PR_SET_DUMPABLE, 1, 0, 0, 0));
    }
    unsigned user = geteuid(), group = getegid();
    if (SHOW(unshare(CLONE_NEWUSER | CLONE_NEWNS | CLONE_NEWUTS)) == -1)
        return -1;
    put("/proc/self/setgroups", "deny", 0);
    put("/proc/self/uid_map", "0 %u 1", user);
    put("/proc/self/gid_map", "0 %u 1", group);
    return 0;
}

static void describe(const char *path) {
    struct statvfs status;
    MUST(statvfs(path, &status));
    printf("%s: %llu bytes, flags %lx\n", path, 1ULL * status.f_blocks * status.f_frsize,
           status.f_flag & (ST_RDONLY | ST_NOSUID | ST_NOEXEC));
}

static void classic_mounts(void) {
    MUST(mkdir("top", 0700));
    SHOW(mount("first", "top", "tmpfs", MS_NOSUID, "size=64k"));
    describe("top");
    MUST(mkdir("top/bound", 0700));
    SHOW(mount("top", "top/bound", NULL, MS_BIND, NULL));
    SHOW(mount(NULL, "top/bound", NULL, MS_REMOUNT | MS_BIND | MS_RDONLY, NULL));
    describe("top/bound");
    SHOW(umount2("top", 0));
    SHOW(umount("top/bound"));
}

static void mounts_by_descriptor(void) {
    int context = fsopen("tmpfs", FSOPEN_CLOEXEC);
    SHOW(fsconfig(context, FSCONFIG_SET_STRING, "size", "128k", 0));
    SHOW(fsconfig(context, FSCONFIG_SET_FLAG, "unheard-of", NULL, 0));
    SHOW(fsconfig(context, FSCONFIG_SET_BINARY, "size", "12", 2));
    SHOW(fsconfig(context, FSCONFIG_CMD_CREATE, NULL, NULL, 0));
    int detached = fsmount(context, FSMOUNT_CLOEXEC, MOUNT_ATTR_NOEXEC);
    SHOW(move_mount(detached, "", AT_FDCWD, "top/bound", MOVE_MOUNT_F_EMPTY_PATH));
    describe("top/bound");

    context = fspick(AT_FDCWD, "top/bound", 0);
    SHOW(fsconfig(context, FSCONFIG_SET_STRING, "size", "256k", 0));
    SHOW(fsconfig(context, FSCONFIG_CMD_RECONFIGURE, NULL, NULL, 0));
    struct mount_attr change = {.attr_set = MOUNT_ATTR_RDONLY, .userns_fd = sizeof(long)};
    SHOW(mount_setattr(AT_FDCWD, "top/bound", 0, &change, sizeof change));
    describe("top/bound");
    SHOW(mkdirat(open_tree(AT_FDCWD, "top", OPEN_TREE_CLONE), "writable", 0700));
    int copy = syscall(OPEN_TREE_ATTR, AT_FDCWD, "top", OPEN_TREE_CLONE, &change, sizeof change);
    SHOW(mkdirat(copy, "read-only", 0700));
}

static void queries(void) {
    union {
        struct statx status;
        uint64_t words[32];
    } top;
    enum {
        MOUNT_ID_WORD = 18
    };
    MUST(statx(AT_FDCWD, "top", 0, UNIQUE_MOUNT_ID, &top.status));
    uint64_t ids[4] = {0};
    struct request request = {.size = sizeof request, .id = top.words[MOUNT_ID_WORD]};
    SHOW(syscall(LISTMOUNT, &request, ids, 4, 0));

    struct mount_status status;
    memset(&status, sizeof(long), sizeof status);
    request = (struct request){.size = 24, .id = ids[0], .parameter = MOUNT_POINT | TYPE_NAME};
    if (SHOW(syscall(STATMOUNT, &request, &status, sizeof status, 0)) == 0) {
        printf("%s on %s\n", status.text + status.type, strrchr(status.text + status.point, '/'));
        SHOW(((char *)&status)[status.size] == sizeof(long));
    }
    request = (struct request){.size = sizeof request};
    SHOW(syscall(LISTNS, &request, ids, 1, 0));
}

static void names(void) {
    struct utsname names;
    SHOW(sethostname("variants", 7));
    SHOW(setdomainname("example", 7));
    SHOW(syscall(SYS_sethostname, "", -1));
    MUST(uname(&names));
    printf("%s.%s\n", names.nodename, names.domainname);
}

static void beyond_the_namespaces(void) {
    struct dqblk quota = {.dqb_bhardlimit = sizeof(long)}; // not marked as valid
    int top = MUST(open("top", O_RDONLY));
    SHOW(quotactl(QCMD(Q_GETQUOTA, GRPQUOTA), "missing", 0, (char *)&quota));
    SHOW(syscall(SYS_quotactl_fd, top, QCMD(Q_SETQUOTA, USRQUOTA), 0, &quota));
    SHOW(syscall(SYS_quotactl_fd, top, QCMD(Q_SYNC, 9), 0, NULL));
    SHOW(swapon("missing", SWAP_FLAG_DISCARD));
    SHOW(swapoff("missing"));
    SHOW(acct("missing"));
    SHOW(klogctl(8, NULL, 0));
    SHOW(klogctl(10, NULL, 0));
    SHOW(syscall(SYS_reboot, 0, 0, LINUX_REBOOT_CMD_RESTART2, "never"));
    SHOW(syscall(SYS_init_module, "junk", 4, ""));
    SHOW(syscall(SYS_finit_module, -1, "", 0));
    SHOW(syscall(SYS_delete_module, "missing", O_NONBLOCK));
    SHOW(vhangup());
}

static void roots(void) {
    SHOW(syscall(SYS_pivot_root, "missing", "missing"));
    SHOW(chroot("top"));
    describe("/bound");
}

int main(void) {
    if (leave_the_machine() == -1)
        return 0;
    classic_mounts();
    mounts_by_descriptor();
    queries();
    names();
    beyond_the_namespaces();
    roots();
    return 0;
}
