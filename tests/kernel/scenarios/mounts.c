// Mounts and namespaces, all inside the scenario's own.
#include <linux/fcntl.h>
#include <linux/mount.h>
#include <linux/nsfs.h>
#include <linux/sched.h>
#include <linux/stat.h>

#include "scenario.h"

ISOLATED_SCENARIO(mounting) {
    SET_UP(mkdir, "root", 0700);
    CALL(mount, TEXT("none"), TEXT("root"), TEXT("tmpfs"), MS_NOSUID, TEXT("size=1m"));
    CALL(umount2, TEXT("root"), 0);
    SET_UP(mount, "none", "root", "tmpfs", 0, NULL);
    CALL_32(umount, TEXT("root"));
    SET_UP(mount, "none", "root", "tmpfs", 0, NULL);
    SET_UP(mkdir, "root/old", 0700);
    CALL(pivot_root, TEXT("root"), TEXT("root/old"));
    CALL(chroot, TEXT("/"));
}

#define READ_ONLY SIZED_IN(struct mount_attr, .attr_set = MOUNT_ATTR_RDONLY)

ISOLATED_SCENARIO(mounting_by_descriptor) {
    SET_UP(mkdir, "place", 0700);
    int context = CALL(fsopen, TEXT("tmpfs"), FSOPEN_CLOEXEC);
    CALL(fsconfig, context, FSCONFIG_SET_STRING, TEXT("size"), TEXT("1m"), 0);
    CALL(fsconfig, context, FSCONFIG_SET_FLAG, TEXT("rw"), NULL, 0);
    CALL(fsconfig, context, FSCONFIG_CMD_CREATE, NULL, NULL, 0);
    int fd = CALL(fsmount, context, 0, 0);
    CALL(move_mount, fd, TEXT(""), AT_FDCWD, TEXT("place"), MOVE_MOUNT_F_EMPTY_PATH);
    context = CALL(fspick, AT_FDCWD, TEXT("place"), 0);
    CALL(fsconfig, context, FSCONFIG_CMD_RECONFIGURE, NULL, NULL, 0);
    CALL(open_tree, AT_FDCWD, TEXT("place"), OPEN_TREE_CLONE);
    CALL(open_tree_attr, AT_FDCWD, TEXT("place"), OPEN_TREE_CLONE, READ_ONLY);
    CALL(mount_setattr, AT_FDCWD, TEXT("place"), 0, READ_ONLY);
}

#define REQUEST(mount, parameter)                                                                  \
    IN(struct mnt_id_req, sizeof(struct mnt_id_req), .mnt_id = (mount), .param = (parameter))

SCENARIO(listing_mounts) {
    struct statx status = {0};
    UNCHECKED(__NR_statx, AT_FDCWD, "/", 0, STATX_MNT_ID_UNIQUE, &status);
    uint64_t basic = STATMOUNT_SB_BASIC | STATMOUNT_MNT_BASIC;
    CALL(listmount, REQUEST(LSMT_ROOT, 0), OUTS(uint64_t, 200), 200, 0);
    CALL(statmount, REQUEST(status.stx_mnt_id, basic), ROOM(PAGE), 0);
    CALL(statmount, REQUEST(status.stx_mnt_id, basic | STATMOUNT_FS_TYPE | STATMOUNT_MNT_POINT),
         ROOM(PAGE), 0);
}

ISOLATED_SCENARIO(namespaces) {
    CALL(listns, IN(struct ns_id_req, .size = sizeof(struct ns_id_req)), OUTS(uint64_t, 200), 200,
         0);
    int fd = SET_UP(open, "/proc/self/ns/uts", O_RDONLY);
    CALL(unshare, CLONE_NEWUTS);
    CALL(setns, fd, CLONE_NEWUTS);
}
