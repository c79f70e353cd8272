// What the overlays for servers tolerate, and what they must still catch.
#include <sys/socket.h>
#include <sys/uio.h>

#include "scenario.h"

static int pair[2];

static void connect_pair(void) {
    CHECK(socketpair(AF_UNIX, SOCK_STREAM, 0, pair) == 0);
}

// Shaped like a message of nginx. The odd build changes the field that the argument names.
SCENARIO(message) {
    struct message {
        long command;
        int pid;
        long slot;
        int descriptor;
    } sent, received;
    memset(&sent, ODD ? 0xaa : 0x55, sizeof sent); // the padding
    sent.command = 1 + (ODD && !strcmp(arguments[0], "command"));
    sent.pid = 2 + (ODD && !strcmp(arguments[0], "pid"));
    sent.slot = 3 + (ODD && !strcmp(arguments[0], "slot"));
    sent.descriptor = -1 + (ODD && !strcmp(arguments[0], "descriptor"));
    connect_pair();
    struct iovec data = {&sent, sizeof sent};
    struct msghdr header = {.msg_iov = &data, .msg_iovlen = 1};
    CHECK(sendmsg(pair[0], &header, 0) == sizeof sent);
    data.iov_base = &received;
    CHECK(recvmsg(pair[1], &header, 0) == sizeof received);
    CHECK(received.command == 1 && received.pid == 2 && received.slot == 3);
    CHECK(received.descriptor == -1);
}

// The odd build sends the second argument instead of the first, and in shorter pieces.
SCENARIO(reply) {
    const char *text = arguments[ODD];
    connect_pair();
    for (size_t left = strlen(text), piece = ODD ? 8 : 11; left > 0;) {
        ssize_t sent = write(pair[0], text, left < piece ? left : piece);
        CHECK(sent > 0);
        text += sent;
        left -= (size_t)sent;
    }
}

// The odd build logs the second argument instead of the first.
SCENARIO(log) {
    size_t length = strlen(arguments[ODD]);
    CHECK(write(STDERR_FILENO, arguments[ODD], length) == (ssize_t)length);
}

SCENARIO(send) {
    size_t length = strlen(arguments[ODD]);
    connect_pair();
    CHECK(write(pair[0], arguments[ODD], length) == (ssize_t)length);
}
