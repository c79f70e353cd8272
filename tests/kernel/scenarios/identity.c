// A process's ids and capabilities.
#include <linux/capability.h>

#include "scenario.h"

#define THREE(type) OUT(type), OUT(type), OUT(type)

#ifdef __i386__
typedef uint16_t old_id;
#else
typedef uint32_t old_id;
#endif

SCENARIO(process_ids) {
    CALL(getpid);
    CALL(getppid);
    CALL(gettid);
    CALL(getpgrp);
    CALL(getpgid, 0);
    CALL(getsid, 0);
    CALL(setsid);
}

SCENARIO(process_group) {
    CALL(setpgid, 0, 0);
}

SCENARIO(reading_ids) {
    CALL(getuid);
    CALL(geteuid);
    CALL(getgid);
    CALL(getegid);
    CALL(getresuid, THREE(old_id));
    CALL(getresgid, THREE(old_id));
    CALL(getgroups, 500, OUTS(old_id, 500));
    CALL(getgroups, 0, OUTS(old_id, 500));
    CALL_32(getuid32);
    CALL_32(geteuid32);
    CALL_32(getgid32);
    CALL_32(getegid32);
    CALL_32(getresuid32, THREE(uint32_t));
    CALL_32(getresgid32, THREE(uint32_t));
    CALL_32(getgroups32, 500, OUTS(uint32_t, 500));
}

// To what they are already.
SCENARIO(setting_ids) {
    long user = SET_UP(getuid), group = SET_UP(getgid);
    CALL(setuid, user);
    CALL(setgid, group);
    CALL(setreuid, -1, user);
    CALL(setregid, -1, group);
    CALL(setresuid, -1, user, -1);
    CALL(setresgid, -1, group, -1);
    CALL(setfsuid, user);
    CALL(setfsgid, group);
    CALL(setgroups, 2, INS(old_id, group, group));
    CALL_32(setuid32, user);
    CALL_32(setgid32, group);
    CALL_32(setreuid32, -1, user);
    CALL_32(setregid32, -1, group);
    CALL_32(setresuid32, -1, user, -1);
    CALL_32(setresgid32, -1, group, -1);
    CALL_32(setfsuid32, user);
    CALL_32(setfsgid32, group);
    CALL_32(setgroups32, 2, INS(uint32_t, group, group));
}

#define HEADER(version) IN(struct __user_cap_header_struct, version, 0)

SCENARIO(capabilities) {
    CALL(capget, HEADER(_LINUX_CAPABILITY_VERSION_3), OUTS(struct __user_cap_data_struct, 2));
    CALL(capget, HEADER(_LINUX_CAPABILITY_VERSION_1), OUT(struct __user_cap_data_struct));
    CALL(capget, HEADER(0), NULL);
    CALL(capget, HEADER(0), OUTS(struct __user_cap_data_struct, 2));
    CALL(capset, HEADER(0), NULL);
    CALL(capset, HEADER(_LINUX_CAPABILITY_VERSION_3), INS(struct __user_cap_data_struct, {0}, {0}));
}
