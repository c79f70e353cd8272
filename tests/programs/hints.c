// Differences that a rule can, or cannot, declare benign.
#include <fcntl.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <sys/uio.h>
#include <time.h>

#include "scenario.h"

static void write_all(int file, const char *data, size_t size, size_t piece) {
    for (size_t done = 0; done < size;) {
        ssize_t sent = write(file, data + done, size - done < piece ? size - done : piece);
        CHECK(sent > 0);
        done += (size_t)sent;
    }
}

// Each variant prints its own argument.
SCENARIO(print) {
    say(arguments[ODD]);
}

SCENARIO(print_to_socket) {
    int ends[2];
    CHECK(socketpair(AF_UNIX, SOCK_STREAM, 0, ends) == 0);
    write_all(ends[0], arguments[ODD], strlen(arguments[ODD]), 1000);
}

SCENARIO(split) {
    static char data[100000];
    memset(data, 'x', sizeof data);
    write_all(STDOUT_FILENO, data, sizeof data, ODD ? 40000 : 70000);
}

SCENARIO(split_vector) {
    static char data[] = "one stream of bytes\n";
    for (size_t done = 0; data[done];) {
        struct iovec rest = {data + done, strnlen(data + done, ODD ? 5 : 8)};
        ssize_t sent = writev(STDOUT_FILENO, &rest, 1);
        CHECK(sent > 0);
        done += (size_t)sent;
    }
}

SCENARIO(create) {
    int file = open(arguments[ODD], O_WRONLY | O_CREAT | O_TRUNC, 0600);
    CHECK(file >= 0 && unlink(arguments[ODD]) == 0);
}

SCENARIO(mode) {
    CHECK(mkdir("made", ODD ? 0750 : 0755) == 0 && rmdir("made") == 0);
}

SCENARIO(seek) {
    CHECK_FAILS(lseek(STDOUT_FILENO, ODD ? -1 : 1LL << 40, SEEK_END), ESPIPE);
}

SCENARIO(pause) {
    CHECK(clock_nanosleep(CLOCK_MONOTONIC, 0, &(struct timespec){0, ODD ? 1000 : 2000}, NULL) == 0);
}

SCENARIO(other_call) {
    CHECK((ODD ? mkdir("made", 0700) : unlink("missing")) == -1);
}

SCENARIO(execute) {
    execl(ODD ? "one" : "two", "name", (char *)NULL);
}

SCENARIO(crash) {
    if (ODD)
        __builtin_trap();
}

SCENARIO(status) {
    _exit(ODD);
}
