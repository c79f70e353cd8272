// Landlock, and what the security modules and seccomp say about themselves.
#include <fcntl.h>
#include <linux/landlock.h>
#include <linux/seccomp.h>
#include <stdint.h>
#include <sys/prctl.h>
#include <sys/stat.h>

#include "show.h"

// Newer than the libc, and with the same number on every ABI.
enum {
    LSM_GET_SELF_ATTR = 459,
    LSM_SET_SELF_ATTR,
    LSM_LIST_MODULES,
    CURRENT_CONTEXT = 100
};

static void modules(void) {
    uint64_t words[64] = {0};
    uint32_t size = 0;
    SHOW(syscall(LSM_LIST_MODULES, words, &size, 0));
    SHOW(size);
    for (long i = SHOW(syscall(LSM_LIST_MODULES, words, &size, 0)); i > 0; i--)
        SHOW(words[i - 1]);
    size = sizeof words;
    if (SHOW(syscall(LSM_GET_SELF_ATTR, CURRENT_CONTEXT, words, &size, 0)) > 0)
        printf("module %d says %s\n", (int)words[0], (char *)&words[4]);
    SHOW(size);
    SHOW(syscall(LSM_SET_SELF_ATTR, CURRENT_CONTEXT, (uint64_t[]){0, 0, 32, 0}, 32, 0));
}

static void filters(void) {
    struct seccomp_notif_sizes sizes = {0};
    SHOW(syscall(SYS_seccomp, SECCOMP_GET_ACTION_AVAIL, 0, &(uint32_t){SECCOMP_RET_LOG}));
    SHOW(syscall(SYS_seccomp, SECCOMP_GET_ACTION_AVAIL, 0, &(uint32_t){1}));
    SHOW(syscall(SYS_seccomp, SECCOMP_GET_NOTIF_SIZES, 0, &sizes));
    SHOW(sizes.seccomp_data);
}

static void landlock(void) {
    MUST(mkdir("allowed", 0700));
    SHOW(syscall(SYS_landlock_create_ruleset, NULL, 0, LANDLOCK_CREATE_RULESET_VERSION));
    struct landlock_ruleset_attr handled = {.handled_access_fs = LANDLOCK_ACCESS_FS_MAKE_DIR};
    int ruleset = syscall(SYS_landlock_create_ruleset, &handled, sizeof handled, 0);
    struct landlock_path_beneath_attr rule = {LANDLOCK_ACCESS_FS_MAKE_DIR,
                                              MUST(open("allowed", O_PATH))};
    SHOW(syscall(SYS_landlock_add_rule, ruleset, LANDLOCK_RULE_PATH_BENEATH, &rule, 0));
    MUST(prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0));
    SHOW(syscall(SYS_landlock_restrict_self, ruleset, 0));
    SHOW(mkdir("allowed/inside", 0700));
    SHOW(mkdir("outside", 0700));
}

int main(void) {
    modules();
    filters();
    landlock();
    return 0;
}
