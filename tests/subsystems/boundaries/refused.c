// Calls that never run. Each has arguments that the kernel would reject too, or that reach only
// the program's own objects, so a refusal that failed would do no harm.
#include <fcntl.h>
#include <limits.h>
#include <mqueue.h>
#include <signal.h>
#include <sys/fanotify.h>
#include <sys/sem.h>
#include <sys/shm.h>
#include <sys/syscall.h>

#include "../../programs/scenario.h"

enum {
    UNHEARD_OF = 0x7f00
};

// Takes each syscall as its number on x86_64, a colon and its number on i386. Prints its errno.
SCENARIO(numbers) {
    for (char **numbers = arguments; *numbers; numbers++) {
        long number = atol(sizeof(long) == 8 ? *numbers : strchr(*numbers, ':') + 1);
        for (int attempt = 0; attempt < 2; attempt++)
            CHECK(syscall(number, INT_MAX, INT_MAX, INT_MAX, INT_MAX, INT_MAX, INT_MAX) == -1);
        dprintf(STDOUT_FILENO, "%d\n", errno);
    }
}

// Were strict mode to begin, the next call would kill the program.
SCENARIO(strict_mode) {
    CHECK_FAILS(syscall(SYS_seccomp, 0, 0, NULL), EINVAL);
    CHECK(getpid() > 0);
}

SCENARIO(filter) {
    CHECK_FAILS(syscall(SYS_seccomp, 1, 0, NULL), EINVAL);
}

SCENARIO(fanotify_descriptors) {
    CHECK_FAILS(fanotify_init(FAN_CLASS_NOTIF, O_RDWR), EPERM);
}

SCENARIO(keyring_to_parent) {
    enum {
        KEYCTL_SESSION_TO_PARENT = 18
    };
    CHECK_FAILS(syscall(SYS_keyctl, KEYCTL_SESSION_TO_PARENT), EPERM);
}

SCENARIO(file_system_name) {
    char name[64] = "";
    CHECK_FAILS(syscall(SYS_sysfs, 2, 0, name), EINVAL);
    CHECK(name[0] == '\0');
}

SCENARIO(all_semaphores) {
    int set = semget(IPC_PRIVATE, 1, 0600);
    int error = semctl(set, 0, SETALL, (unsigned short[]){3}) ? errno : 0;
    int value = semctl(set, 0, GETVAL);
    CHECK(semctl(set, 0, IPC_RMID) == 0);
    CHECK(error == EINVAL && value == 0);
}

SCENARIO(writable_segment) {
    int segment = shmget(IPC_PRIVATE, 1, 0600);
    int error = (long)shmat(segment, NULL, 0) == -1 ? errno : 0;
    CHECK(shmctl(segment, IPC_RMID, NULL) == 0);
    CHECK(error == EACCES);
}

SCENARIO(queue_thread) {
    CHECK_FAILS(syscall(SYS_mq_notify, -1, &(struct sigevent){.sigev_notify = SIGEV_THREAD}),
                ENOSYS);
}

SCENARIO(larger_mount_request) {
    enum {
        LISTMOUNT = 458
    };
    unsigned request[10] = {sizeof request};
    CHECK_FAILS(syscall(LISTMOUNT, request, NULL, 0, 0), E2BIG);
}

SCENARIO(unknown_key_command) {
    CHECK_FAILS(syscall(SYS_keyctl, UNHEARD_OF), EOPNOTSUPP);
}

SCENARIO(unknown_queue_command) {
    CHECK_FAILS(syscall(SYS_msgctl, -1, UNHEARD_OF, NULL), EINVAL);
}

// The variants differ only far into the text. Without a module, the kernel could load nothing.
SCENARIO(long_parameters) {
    static char parameters[100000];
    memset(parameters, 'a', sizeof parameters - 1);
    parameters[sizeof parameters - 2] += ODD;
    CHECK(syscall(SYS_finit_module, -1, parameters, 0) == -1);
}
