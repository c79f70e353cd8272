#include <fcntl.h>
#include <linux/openat2.h>
#include <signal.h>
#include <stdint.h>
#include <sys/eventfd.h>
#include <sys/file.h>
#include <sys/mman.h>

#include "show.h"

// Newer than the libc's headers.
enum {
    DUPFD_QUERY = 1027,
    CREATED_QUERY = 1028,
    GETDELEG = 1039,
    GETOWNER_UIDS = 17
};

static long open_strictly(const char *path, uint64_t flags, uint64_t mode, uint64_t resolve) {
    struct open_how how = {flags, mode, resolve};
    return syscall(SYS_openat2, AT_FDCWD, path, &how, sizeof how);
}

static void opening(void) {
    SHOW(open_strictly("file", O_CREAT | O_RDWR | O_CLOEXEC, 0600, RESOLVE_BENEATH));
    SHOW(open_strictly("..", O_DIRECTORY, 0, RESOLVE_BENEATH));
    SHOW(open_strictly("file", O_RDONLY, 0600, 0));
    SHOW(open_strictly("file", 1ULL << 50, 0, 0));
    uint64_t longer[5] = {O_RDONLY};
    SHOW(syscall(SYS_openat2, AT_FDCWD, "file", longer, sizeof longer));
    SHOW(syscall(SYS_openat2, AT_FDCWD, "file", longer, 8));
    SHOW(syscall(SYS_creat, "other", 0600));
    SHOW(close_range(4, ~0U, CLOSE_RANGE_CLOEXEC));
    SHOW(fcntl(5, F_GETFD));
    SHOW(close_range(3, 4, 0));
    SHOW(fcntl(4, F_GETFD));
    SHOW(close_range(3, ~0U, 0));
    SHOW(close_range(4, 3, 0));
}

static void copying(int file) {
    SHOW(dup(file));
    SHOW(dup2(file, 20));
    SHOW(dup3(file, 20, O_CLOEXEC));
    SHOW(fcntl(file, F_DUPFD, 20));
    SHOW(fcntl(file, F_DUPFD_CLOEXEC, 20));
    SHOW(fcntl(file, DUPFD_QUERY, 22));
    SHOW(fcntl(file, CREATED_QUERY));
    SHOW(fcntl(22, F_SETFD, 0));
    SHOW(fcntl(22, F_SETFL, O_APPEND));
    SHOW(fcntl(file, F_GETFL) & (O_ACCMODE | O_APPEND));
    SHOW(close_range((unsigned)file + 1, ~0U, 0));
}

static void leases(int file) {
    SHOW(fcntl(file, F_SETLEASE, F_WRLCK));
    SHOW(fcntl(file, F_GETLEASE));
    SHOW(fcntl(file, F_SETLEASE, F_UNLCK));
    uint16_t delegation[4] = {0, 0, sizeof(long), 0};
    if (SHOW(fcntl(file, GETDELEG, delegation)) == 0)
        SHOW(delegation[2]);
    uint64_t hint = RWH_WRITE_LIFE_SHORT;
    SHOW(fcntl(file, F_SET_RW_HINT, &hint));
    hint = 99;
    SHOW(fcntl(file, F_GET_RW_HINT, &hint));
    SHOW(hint);
    SHOW(fcntl((int)MUST(open(".", O_RDONLY)), F_NOTIFY, DN_RENAME | DN_MULTISHOT));
}

static void locks(int file) {
    int other = (int)MUST(open("file", O_RDWR));
    struct flock held = {F_WRLCK, SEEK_SET, 0x100000002, 0x300000004, 0};
    struct flock found = {.l_type = F_RDLCK};
    SHOW(fcntl(file, F_OFD_SETLK, &held));
    SHOW(fcntl(other, F_SETLK, &held));
    SHOW(fcntl(other, F_GETLK, &found));
    printf("%d %llx %llx %d\n", found.l_type, (long long)found.l_start, (long long)found.l_len,
           found.l_pid);
    held.l_type = F_UNLCK;
    SHOW(fcntl(file, F_OFD_SETLKW, &held));
    SHOW(fcntl(file, F_SETLKW, &(struct flock){.l_type = F_WRLCK, .l_len = 5}));
    found = (struct flock){.l_type = F_RDLCK};
    SHOW(fcntl(other, F_OFD_GETLK, &found));
    SHOW(found.l_pid == getpid() && found.l_len == 5);
    SHOW(flock(file, LOCK_EX));
    SHOW(flock(other, LOCK_SH | LOCK_NB));
}

static void pipes_and_owners(void) {
    int ends[2];
    SHOW(pipe2(ends, O_NONBLOCK));
    SHOW(fcntl(ends[0], F_SETPIPE_SZ, 16384));
    SHOW(fcntl(ends[1], F_GETPIPE_SZ));
    SHOW(fcntl(ends[0], F_SETOWN, getpid()));
    SHOW(syscall(SYS_fcntl, ends[0], F_GETOWN) == getpid());
    struct f_owner_ex owner = {F_OWNER_TID, gettid()};
    SHOW(fcntl(ends[1], F_SETOWN_EX, &owner));
    owner = (struct f_owner_ex){F_OWNER_PGRP, 0};
    SHOW(fcntl(ends[1], F_GETOWN_EX, &owner));
    SHOW(owner.type == F_OWNER_TID && owner.pid == gettid());
    uid_t users[2] = {7, 7};
    SHOW(fcntl(ends[1], GETOWNER_UIDS, users));
    SHOW(users[0] == getuid() && users[1] == geteuid());
    SHOW(fcntl(ends[0], F_SETSIG, SIGUSR1));
    SHOW(fcntl(ends[0], F_GETSIG));
}

static void without_a_path(void) {
    eventfd_t value = 0;
    int counter = (int)SHOW(eventfd(2, EFD_SEMAPHORE | EFD_NONBLOCK));
    for (int i = 0; i < 3; i++)
        SHOW(eventfd_read(counter, &value));
    SHOW(eventfd_read((int)SHOW(syscall(SYS_eventfd, 7)), &value));
    SHOW(value);
    int memory = (int)SHOW(memfd_create("scratch", MFD_ALLOW_SEALING | MFD_CLOEXEC));
    SHOW(fcntl(memory, F_ADD_SEALS, F_SEAL_GROW));
    SHOW(fcntl(memory, F_GET_SEALS));
    SHOW(write(memory, "x", 1));
    SHOW(syscall(SYS_memfd_secret, O_CLOEXEC));
}

int main(void) {
    opening();
    int file = (int)SHOW(syscall(SYS_open, "file", O_RDWR));
    copying(file);
    leases(file);
    locks(file);
    pipes_and_owners();
    without_a_path();
}
