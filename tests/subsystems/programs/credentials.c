// As root the ids really change. An ordinary user can only set them to what they are.
#include <grp.h>
#include <linux/capability.h>
#include <stdint.h>
#include <sys/fsuid.h>

#include "show.h"

static void capabilities(void) {
    struct __user_cap_header_struct header = {0, (int)sizeof(long)}; // this pid is never read
    SHOW(syscall(SYS_capget, &header, NULL));
    SHOW(header.version == _LINUX_CAPABILITY_VERSION_3);

    struct __user_cap_data_struct sets[2], low[2] = {[1].effective = 77};
    header.pid = getpid();
    SHOW(syscall(SYS_capget, &header, sets));
    header.version = _LINUX_CAPABILITY_VERSION_1;
    SHOW(syscall(SYS_capget, &header, low));
    SHOW(low[0].permitted == sets[0].permitted);
    SHOW(low[1].effective);

    header.version = _LINUX_CAPABILITY_VERSION_3;
    sets[0].effective &= ~CAP_TO_MASK(CAP_CHOWN);
    SHOW(syscall(SYS_capset, &header, sets));
    SHOW(syscall(SYS_capget, &header, low));
    SHOW(memcmp(low, sets, sizeof sets));
    header.version = 1;
    SHOW(syscall(SYS_capset, &header, sets));
    SHOW(header.version == _LINUX_CAPABILITY_VERSION_3);
}

// The plain names take 16-bit ids on some ABIs.
static void short_ids(void) {
#ifdef SYS_getresuid32
    uint16_t ids[4] = {[3] = 7};
#else
    uint32_t ids[4] = {[3] = 7};
#endif
    uid_t own = getuid();
    SHOW(syscall(SYS_getresuid, &ids[0], &ids[1], &ids[2]));
    SHOW(ids[0] == own || (own > UINT16_MAX && ids[0] == 65534));
    SHOW(ids[3]);
    SHOW(syscall(SYS_getresgid, &ids[0], &ids[1], &ids[2]));
    SHOW(syscall(SYS_setreuid, -1, -1));
    SHOW(syscall(SYS_setregid, -1, -1));
    SHOW(syscall(SYS_setresuid, -1, -1, -1));
    SHOW(syscall(SYS_setresgid, -1, -1, -1));
    SHOW(syscall(SYS_setuid, -1));
    SHOW(syscall(SYS_setgid, -1));
    SHOW(syscall(SYS_setfsuid, -1) == (long)geteuid());
    SHOW(syscall(SYS_setfsgid, -1) == (long)getegid());
    ids[0] = 11, ids[1] = 12;
    SHOW(syscall(SYS_setgroups, 2, ids));
}

static void groups(void) {
    gid_t list[2] = {0};
    if (SHOW(setgroups(2, (gid_t[]){5, 6})) == 0) {
        SHOW(getgroups(1, list));
        SHOW(getgroups(2, list));
        printf("%u %u\n", list[0], list[1]);
    }
    SHOW(getgroups(0, NULL) >= 0);
}

static void become(uid_t user, gid_t group) {
    SHOW(setfsgid(group) == (int)getegid());
    SHOW(setfsuid(user) == (int)geteuid());
    SHOW(setregid(-1, group));
    SHOW(setresgid(group, -1, -1));
    SHOW(setgid(group));
    SHOW(setreuid(user, -1));
    SHOW(setresuid(-1, -1, user));
    SHOW(setuid(user));
    uid_t real, effective, saved;
    SHOW(getresuid(&real, &effective, &saved));
    SHOW(real == user && effective == user && saved == user);
    SHOW(getresgid(&real, &effective, &saved));
    SHOW(real == group && effective == group && saved == group);
    SHOW(setuid(0)); // each variant makes this call, and must have lost the right
}

int main(void) {
    capabilities();
    short_ids();
    groups();
    become(getuid() ? getuid() : 60001, getuid() ? getgid() : 60002);
}
