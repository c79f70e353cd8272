// Moving data through descriptors.
#include <linux/aio_abi.h>
#include <linux/fadvise.h>
#include <linux/fcntl.h>
#include <linux/fs.h>
#include <linux/mman.h>
#include <linux/uio.h>

#include "scenario.h"

#define ROOMS        INS(struct iovec, {ROOM(7)}, {ROOM(64)}), 2
#define PIECES       INS(struct iovec, {SIZED_BYTES("two ")}, {SIZED_BYTES("pieces")}), 2
#define BEYOND_4_GIB 0x100000007

SCENARIO(reading) {
    int fd = new_file("file");
    CALL(read, fd, ROOM(5));
    CALL(read, fd, ROOM(100));
    CALL(read, fd, ROOM(100));
    CALL(pread64, fd, ROOM(100), WIDE(3));
    CALL(lseek, fd, 2, SEEK_SET);
    CALL(readv, fd, ROOMS);
    CALL(preadv, fd, ROOMS, 1, 0);
    CALL(preadv2, fd, ROOMS, 1, 0, 0);
    CALL_32(_llseek, fd, 1, 2, OUT(int64_t), SEEK_SET);
    CALL(readahead, fd, WIDE(0), 10);
    CALL(fadvise64, fd, WIDE(0), 10, POSIX_FADV_RANDOM);
    CALL_32(fadvise64_64, fd, WIDE(0), WIDE(10), POSIX_FADV_RANDOM);
    CALL(cachestat, fd, IN(struct cachestat_range, 0, PAGE), OUT(struct cachestat), 0);
}

SCENARIO(writing) {
    int fd = SET_UP(memfd_create, "quick to flush", 0);
    CALL(write, fd, SIZED_BYTES("text"));
    CALL(pwrite64, fd, SIZED_BYTES("text"), WIDE(9));
    CALL(writev, fd, PIECES);
    CALL(pwritev, fd, PIECES, 1, 0);
    CALL(pwritev2, fd, PIECES, 1, 0, RWF_APPEND);
    CALL(fallocate, fd, 0, WIDE(0), WIDE(PAGE));
    CALL(fsync, fd);
    CALL(fdatasync, fd);
    CALL(sync_file_range, fd, WIDE(0), WIDE(PAGE), SYNC_FILE_RANGE_WRITE);
    CALL(syncfs, fd);
}

SCENARIO(copying) {
    int source = new_file("source"), target = new_file("target");
    struct pipe first = new_pipe(), second = new_pipe();
    CALL(copy_file_range, source, IN(int64_t, 1), target, IN(int64_t, BEYOND_4_GIB), 5, 0);
    CALL(sendfile, target, source, IN(long, 1), 5);
    CALL_32(sendfile64, target, source, IN(int64_t, 1), 5);
    CALL(splice, source, IN(int64_t, 1), first.writer, NULL, 5, 0);
    CALL(splice, first.reader, NULL, target, IN(int64_t, BEYOND_4_GIB), 5, 0);
    CALL(sendfile, -1, source, IN(long, 1), 5);
    CALL(tee, first.reader, second.writer, 5, 0);
}
