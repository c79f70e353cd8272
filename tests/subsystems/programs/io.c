#include <fcntl.h>
#include <stdint.h>
#include <sys/sendfile.h>
#include <sys/uio.h>

#include "show.h"

enum {
    CACHESTAT = 451
}; // newer than the libc's headers

static const off_t far = 0x100000002; // its halves differ

static void vectors(int file) {
    char first[4] = "", second[8] = "";
    struct iovec from[] = {{"abc", 3}, {NULL, 0}, {"defgh", 5}}, to[] = {{first, 3}, {second, 7}};
    SHOW(writev(file, from, 3));
    SHOW(pwritev(file, from, 1, far));
    SHOW(pwritev2(file, from + 2, 1, 0, RWF_APPEND));
    SHOW(pwrite(file, "XY", 2, far + 1));
    SHOW(preadv(file, to, 2, far));
    printf("%s %s\n", first, second);
    SHOW(lseek(file, 1, SEEK_SET));
    SHOW(readv(file, to, 1));
    SHOW(preadv2(file, to + 1, 1, -1, 0));
    printf("%s %s\n", first, second);
    SHOW(pread(file, second, 7, far + 6));
    puts(second);
    SHOW(lseek(file, 0, SEEK_END));
    SHOW(lseek(file, -1, SEEK_SET));
}

static void copies(int file) {
    int first[2], second[2], copy = (int)MUST(open("copy", O_CREAT | O_RDWR, 0600));
    MUST(pipe(first));
    MUST(pipe(second));
    off_t from = far, to = 2;
    SHOW(splice(file, &from, first[1], NULL, 4, SPLICE_F_MORE));
    SHOW(tee(first[0], second[1], 100, SPLICE_F_NONBLOCK));
    SHOW(splice(first[0], NULL, copy, &to, 100, 0));
    SHOW(sendfile(second[1], file, &from, 2));
    SHOW(copy_file_range(file, &from, copy, &to, 100, 0));
    printf("%lld %lld\n", (long long)from, (long long)to);
    long narrow = 1;
    SHOW(syscall(SYS_sendfile, second[1], file, &narrow, 2));
    SHOW(narrow);
    SHOW(tee(first[0], second[1], 1, SPLICE_F_NONBLOCK));
    char text[16] = "";
    SHOW(pread(copy, text, sizeof text, 2));
    puts(text);
    SHOW(read(second[0], text, sizeof text));
    puts(text);
}

static void cache(int file) {
    SHOW(readahead(file, far, 4096));
    SHOW(posix_fadvise(file, far, 4096, POSIX_FADV_WILLNEED));
    SHOW(posix_fadvise(file, 0, -far, POSIX_FADV_NORMAL));
    uint64_t range[] = {0, 1}, counts[5] = {9, 9, 9, 9, 9};
    SHOW(syscall(CACHESTAT, file, range, counts, 0));
    SHOW(counts[0] + counts[3]); // cached or evicted
    SHOW(sync_file_range(file, far, 4096, SYNC_FILE_RANGE_WRITE | SYNC_FILE_RANGE_WAIT_AFTER));
    SHOW(sync_file_range(file, 0, -far, 0));
    SHOW(fdatasync(file));
    SHOW(fsync(file));
    SHOW(syncfs(-1));
}

int main(void) {
    int file = (int)MUST(open("data", O_CREAT | O_RDWR, 0600));
    MUST(unlink("data"));
    vectors(file);
    copies(file);
    cache(file);
}
