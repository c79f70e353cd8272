// Keys in the process's own keyring, which ends with it.
#include <linux/keyctl.h>

#include "show.h"

#define keyctl(...) syscall(SYS_keyctl, __VA_ARGS__)

enum {
    MINE = KEY_SPEC_PROCESS_KEYRING
};

static char buffer[64];

// Each variant has its own filling, so a byte that the kernel did not write shows if it is copied.
static void show_written(void) {
    for (size_t i = 0; i < sizeof buffer; i++)
        putchar(buffer[i] == sizeof(long) ? '-' : buffer[i] ? buffer[i] : '0');
    putchar('\n');
    memset(buffer, sizeof(long), sizeof buffer);
}

int main(void) {
    memset(buffer, sizeof(long), sizeof buffer);
    long key = syscall(SYS_add_key, "user", "isocall", "first", 5, MINE);
    long ring = syscall(SYS_add_key, "keyring", "inner", NULL, 0, MINE);
    SHOW(key > 0 && ring > 0);
    SHOW(syscall(SYS_request_key, "user", "isocall", NULL, 0) == key);
    SHOW(syscall(SYS_request_key, "user", "missing", NULL, 0));
    SHOW(keyctl(KEYCTL_GET_KEYRING_ID, MINE, 0) > 0);

    SHOW(keyctl(KEYCTL_UPDATE, key, "a longer secret", 15));
    SHOW(keyctl(KEYCTL_READ, key, NULL, 0));
    SHOW(keyctl(KEYCTL_READ, key, buffer, 4));
    show_written();
    SHOW(keyctl(KEYCTL_READ, key, buffer, sizeof buffer));
    show_written();
    SHOW(keyctl(KEYCTL_SETPERM, key, 0x3f030000));
    SHOW(keyctl(KEYCTL_CHOWN, key, -1, -1));
    SHOW(keyctl(KEYCTL_DESCRIBE, key, buffer, 4));
    show_written();
    SHOW(keyctl(KEYCTL_DESCRIBE, key, buffer, sizeof buffer));
    show_written();
    SHOW(keyctl(KEYCTL_GET_SECURITY, key, buffer, sizeof buffer));
    show_written();

    SHOW(keyctl(KEYCTL_MOVE, key, MINE, ring, KEYCTL_MOVE_EXCL));
    SHOW(keyctl(KEYCTL_SEARCH, ring, "user", "isocall", 0) == key);
    SHOW(keyctl(KEYCTL_LINK, key, MINE));
    SHOW(keyctl(KEYCTL_UNLINK, key, ring));
    SHOW(keyctl(KEYCTL_RESTRICT_KEYRING, ring, NULL, NULL));
    SHOW(keyctl(KEYCTL_LINK, key, ring));
    SHOW(keyctl(KEYCTL_SET_TIMEOUT, key, 1000));
    SHOW(keyctl(KEYCTL_INSTANTIATE, key, "late", 4, 0));
    SHOW(keyctl(KEYCTL_PKEY_QUERY, key, 0, "", buffer));
    SHOW(keyctl(KEYCTL_DH_COMPUTE, (int[]){key, key, 0}, buffer, sizeof buffer, NULL));
    SHOW(keyctl(KEYCTL_REVOKE, key));
    SHOW(keyctl(KEYCTL_READ, key, buffer, sizeof buffer));
    SHOW(keyctl(KEYCTL_CLEAR, MINE));

    unsigned char abilities[4] = {9, 9, 9, 9};
    SHOW(keyctl(KEYCTL_CAPABILITIES, abilities, 3));
    printf("%x %x %x %x\n", abilities[0], abilities[1], abilities[2], abilities[3]);
    return 0;
}
