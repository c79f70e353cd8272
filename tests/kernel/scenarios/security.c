// Keys and sandboxes, which end with the process.
#include <linux/fcntl.h>
#include <linux/keyctl.h>
#include <linux/landlock.h>
#include <linux/lsm.h>
#include <linux/prctl.h>
#include <linux/seccomp.h>

#include "scenario.h"

ISOLATED_SCENARIO(keys) {
    int ring = KEY_SPEC_PROCESS_KEYRING;
    long key = CALL(add_key, TEXT("user"), TEXT("name"), SIZED_BYTES("payload"), ring);
    CALL(keyctl, KEYCTL_CAPABILITIES, ROOM(20));
    if (key < 0) // which would name one of the user's keyrings
        return;
    CALL(request_key, TEXT("user"), TEXT("name"), NULL, 0);
    CALL(keyctl, KEYCTL_GET_KEYRING_ID, ring, 0);
    CALL(keyctl, KEYCTL_UPDATE, key, SIZED_BYTES("another"));
    CALL(keyctl, KEYCTL_SEARCH, ring, TEXT("user"), TEXT("name"), 0);
    CALL(keyctl, KEYCTL_DESCRIBE, key, ROOM(100));
    CALL(keyctl, KEYCTL_DESCRIBE, key, ROOM(3));
    CALL(keyctl, KEYCTL_READ, key, ROOM(100));
    CALL(keyctl, KEYCTL_READ, key, ROOM(3));
    CALL(keyctl, KEYCTL_GET_SECURITY, key, ROOM(200));
    CALL(keyctl, KEYCTL_SET_TIMEOUT, key, 100);
    CALL(keyctl, KEYCTL_REVOKE, key);
    CALL(keyctl, KEYCTL_CLEAR, ring);
}

SCENARIO(landlock) {
    SET_UP(prctl, PR_SET_NO_NEW_PRIVS, 1);
    CALL(landlock_create_ruleset, NULL, 0, LANDLOCK_CREATE_RULESET_VERSION);
    int rules = CALL(landlock_create_ruleset,
                     SIZED_IN(struct landlock_ruleset_attr, LANDLOCK_ACCESS_FS_READ_FILE,
                              .handled_access_net = LANDLOCK_ACCESS_NET_BIND_TCP),
                     0);
    CALL(landlock_add_rule, rules, LANDLOCK_RULE_PATH_BENEATH,
         IN(struct landlock_path_beneath_attr, LANDLOCK_ACCESS_FS_READ_FILE,
            SET_UP(open, ".", O_PATH)),
         0);
    CALL(landlock_add_rule, rules, LANDLOCK_RULE_NET_PORT,
         IN(struct landlock_net_port_attr, LANDLOCK_ACCESS_NET_BIND_TCP, 0), 0);
    CALL(landlock_restrict_self, rules, 0);
}

SCENARIO(security_facts) {
    CALL(lsm_list_modules, poisoned(200), IN(uint32_t, 200), 0);
    CALL(lsm_list_modules, poisoned(1), IN(uint32_t, 1), 0);
    CALL(lsm_get_self_attr, LSM_ATTR_CURRENT, poisoned(500), IN(uint32_t, 500), 0);
    CALL(seccomp, SECCOMP_GET_ACTION_AVAIL, 0, IN(uint32_t, SECCOMP_RET_ALLOW));
    CALL(seccomp, SECCOMP_GET_NOTIF_SIZES, 0, OUT(struct seccomp_notif_sizes));
}
