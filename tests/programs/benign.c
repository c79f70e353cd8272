// The odd build says the same as the others in another way.
#include <fcntl.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <sys/uio.h>

#include "scenario.h"

enum {
    KERNEL_O_LARGEFILE = 0100000, // a 64-bit libc defines it as 0
    BASIC_STATS = 0x7ff,
    STATX_SIZE_WORD = 5, // musl has no struct statx
};

SCENARIO(addresses) {
    char on_stack[] = "equal\n";
    say(ODD ? on_stack : "equal\n");
}

SCENARIO(split) {
    struct iovec usual[] = {{"eq", 2}, {"ual\n", 4}}, odd[] = {{"equal", 5}, {"\n", 1}};
    CHECK(writev(STDOUT_FILENO, ODD ? odd : usual, 2) == 6);
}

SCENARIO(scatter) {
    char text[7] = "";
    size_t cut = ODD ? 1 : 4;
    struct iovec parts[] = {{text, cut}, {text + cut, 6 - cut}};
    CHECK(readv(open("data", O_RDONLY), parts, 2) == 6);
    say(text);
}

static void copy_out(long file) {
    char text[64] = "";
    CHECK(read((int)file, text, ODD ? 32 : 63) > 0); // the room differs, too
    say(text);
}

SCENARIO(open_forms) {
    copy_out(ODD ? syscall(SYS_open, "data", O_RDONLY, 0123) // a mode that nothing reads
                 : syscall(SYS_openat, AT_FDCWD, "data", O_RDONLY, 0));
}

SCENARIO(largefile) {
    copy_out(syscall(SYS_open, "data", ODD ? KERNEL_O_LARGEFILE : 0));
}

static long long size_by_fstat(int file) {
    struct stat status; // it starts with the kernel's layout
#ifdef SYS_fstat64
    CHECK(syscall(SYS_fstat64, file, &status) == 0);
#else
    CHECK(syscall(SYS_fstat, file, &status) == 0);
#endif
    return status.st_size;
}

static long long size_by_statx(int file) {
    long long status[32];
    CHECK(syscall(SYS_statx, file, "", AT_EMPTY_PATH, BASIC_STATS, status) == 0);
    return status[STATX_SIZE_WORD];
}

SCENARIO(stat_forms) {
    CHECK((ODD ? size_by_statx : size_by_fstat)(open("data", O_RDONLY)) == 6);
    say("equal\n");
}

SCENARIO(upper_half) {
    long junk = (long)(ODD ? 0xdeadbeef00000000 : 0x1234567800000000);
    CHECK(syscall(SYS_write, junk | STDOUT_FILENO, "equal\n", 6) == 6);
}

SCENARIO(padding) {
    struct flock lock;
    memset(&lock, ODD ? 0xaa : 0x55, sizeof lock);
    lock.l_type = F_RDLCK;
    lock.l_whence = SEEK_SET;
    lock.l_start = lock.l_len = 1;
    CHECK(fcntl(open("data", O_RDONLY), F_SETLK, &lock) == 0);
    say("equal\n");
}

SCENARIO(allocation) {
    for (int i = 0; i < (ODD ? 5 : 1); i++)
        CHECK(mmap(NULL, 4096 << i, PROT_READ, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0) != MAP_FAILED);
    say("equal\n");
}
