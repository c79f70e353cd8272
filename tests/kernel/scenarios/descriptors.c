// Opening, copying, configuring and closing descriptors.
#include <linux/fcntl.h>
#include <linux/memfd.h>
#include <linux/openat2.h>
#include <linux/signal.h>

#include "scenario.h"

SCENARIO(opening) {
    int fd = CALL(creat, TEXT("file"), 0600);
    CALL(open, TEXT("file"), O_RDONLY);
    CALL(openat, AT_FDCWD, TEXT("other"), O_RDWR | O_CREAT, 0600);
    CALL(openat2, AT_FDCWD, TEXT("file"), SIZED_IN(struct open_how, .resolve = RESOLVE_BENEATH));
    CALL(pipe, OUTS(int, 2));
    CALL(pipe2, OUTS(int, 2), O_CLOEXEC);
    CALL(memfd_create, TEXT("name"), MFD_CLOEXEC);
    CALL(memfd_secret, 0);
    CALL(dup, fd);
    CALL(dup2, fd, 40);
    CALL(dup3, fd, 41, O_CLOEXEC);
    CALL(close, 40);
    CALL(close_range, 41, 50, 0);
}

SCENARIO(descriptor_settings) {
    int fd = new_file("file"), sealable = SET_UP(memfd_create, "name", MFD_ALLOW_SEALING);
    struct pipe pipe = new_pipe();
    long self = SET_UP(getpid);
    CALL(fcntl, fd, F_DUPFD, 30);
    CALL(fcntl, fd, F_DUPFD_CLOEXEC, 30);
    CALL(fcntl, fd, F_DUPFD_QUERY, 30);
    CALL(fcntl, fd, F_CREATED_QUERY);
    CALL(fcntl, fd, F_SETFD, FD_CLOEXEC);
    CALL(fcntl, fd, F_GETFD);
    CALL(fcntl, fd, F_SETFL, O_APPEND);
    CALL(fcntl, fd, F_GETFL);
    CALL(fcntl, fd, F_SETOWN, self);
    CALL(fcntl, fd, F_GETOWN);
    CALL(fcntl, fd, F_SETOWN_EX, IN(struct f_owner_ex, F_OWNER_PID, self));
    CALL(fcntl, fd, F_GETOWN_EX, OUT(struct f_owner_ex));
    CALL(fcntl, fd, F_GETOWNER_UIDS, OUTS(uint32_t, 2));
    CALL(fcntl, fd, F_SETSIG, SIGURG);
    CALL(fcntl, fd, F_GETSIG);
    CALL(fcntl, fd, F_SETLEASE, F_WRLCK);
    CALL(fcntl, fd, F_GETLEASE);
    CALL(fcntl, fd, F_GETDELEG, IN(struct delegation, 0));
    CALL(fcntl, fd, F_SET_RW_HINT, IN(uint64_t, RWH_WRITE_LIFE_SHORT));
    CALL(fcntl, fd, F_GET_RW_HINT, OUT(uint64_t));
    CALL(fcntl, SET_UP(open, ".", O_RDONLY), F_NOTIFY, DN_DELETE);
    CALL(fcntl, pipe.reader, F_SETPIPE_SZ, PAGE);
    CALL(fcntl, pipe.reader, F_GETPIPE_SZ);
    CALL(fcntl, sealable, F_ADD_SEALS, F_SEAL_GROW);
    CALL(fcntl, sealable, F_GET_SEALS);
}

#define LOCK(tag, start) IN(struct tag, .l_type = F_WRLCK, .l_start = (start), .l_len = 0x20)

// A lock of one open file is in the way of another's, so each query has something to report.
SCENARIO(locks) {
    int fd = new_file("file"), other = SET_UP(open, "file", O_RDWR);
    CALL(flock, fd, LOCK_EX | LOCK_NB);
    CALL(fcntl, fd, F_SETLK, LOCK(flock, 0x100));
    CALL(fcntl, fd, F_SETLKW, LOCK(flock, 0x200));
    CALL_32(fcntl64, fd, F_SETLK64, LOCK(flock64, 0x100000300));
    CALL_32(fcntl64, fd, F_SETLKW64, LOCK(flock64, 0x100000400));
    CALL_32(fcntl64, other, F_OFD_SETLK, LOCK(flock64, 0x500));
    CALL_64(fcntl, other, F_OFD_SETLK, LOCK(flock, 0x500));
    CALL_32(fcntl64, other, F_OFD_SETLKW, LOCK(flock64, 0x600));
    CALL_64(fcntl, other, F_OFD_SETLKW, LOCK(flock, 0x600));
    CALL(fcntl, fd, F_GETLK, LOCK(flock, 0x510));
    CALL(fcntl, fd, F_GETLK, LOCK(flock, 0x900));
    CALL_32(fcntl64, fd, F_GETLK64, LOCK(flock64, 0x510));
    CALL_32(fcntl64, other, F_OFD_GETLK, LOCK(flock64, 0x100000310));
    CALL_64(fcntl, other, F_OFD_GETLK, LOCK(flock, 0x110));
}
