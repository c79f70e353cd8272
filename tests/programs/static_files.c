// Reads www/page and prints what it got. A follower with other bytes would diverge.
#include <fcntl.h>
#include <sys/sendfile.h>
#include <sys/uio.h>
#include <sys/wait.h>

#include "scenario.h"

enum {
    SIZE = 100000,
};

static char buffer[SIZE];

static int open_page(void) {
    int file = open("www/page", O_RDONLY);
    CHECK(file >= 0);
    return file;
}

static void print(ssize_t size) {
    CHECK(size >= 0 && write(STDOUT_FILENO, buffer, (size_t)size) == size);
}

// Each 1000 bytes of the start, in another way.
SCENARIO(forms) {
    int file = open_page(), status = 0;
    struct iovec halves[] = {{buffer, 1}, {buffer + 1, 999}};
    print(read(file, buffer, 1000));
    print(readv(dup(file), halves, 2));
    CHECK(sendfile(STDOUT_FILENO, file, NULL, 1000) == 1000);
    if (fork() == 0) {
        print(read(file, buffer, 1000));
        _exit(0);
    }
    CHECK(wait(&status) > 0 && status == 0);
    print(read(file, buffer, 1000));
    print(pread(file, buffer, 1000, 5000));
    print(preadv(file, halves, 2, 6000));
}

// Through an old descriptor and a new one, before and after the test has had its turn.
SCENARIO(twice) {
    int file = open_page();
    print(pread(file, buffer, SIZE, 0));
    CHECK(read(STDIN_FILENO, buffer, 1) == 0);
    print(read(file, buffer, SIZE));
    print(read(open_page(), buffer, SIZE));
}

SCENARIO(often) {
    int file = open_page();
    for (int i = 0; i < 300; i++)
        print(pread(file, buffer, SIZE, 0));
}
