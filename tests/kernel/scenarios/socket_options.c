// Socket options.
#include "network.h"

#include <linux/filter.h>

enum {
    LAST_OPTION = 127,
    VALUE_ROOM = 512,
};

// Reads each option of the specs that the socket has, whole and in part, and sets it to its value.
static void try_options(int fd, int level) {
    for (int option = 0; option <= LAST_OPTION; option++) {
        char value[VALUE_ROOM];
        socklen_t length = sizeof value;
        if (!IS_SPECIFIED(getsockopt, fd, level, option) ||
            UNCHECKED(__NR_getsockopt, fd, level, option, value, &length) < 0)
            continue;
        CALL(getsockopt, fd, level, option, ROOM_AND_LENGTH(VALUE_ROOM));
        CALL(getsockopt, fd, level, option, ROOM_AND_LENGTH(length));
        CALL(getsockopt, fd, level, option, ROOM_AND_LENGTH(1));
        if (IS_SPECIFIED(setsockopt, fd, level, option))
            CALL(setsockopt, fd, level, option, copied(value, length), length);
    }
}

SCENARIO(options_with_values) {
    struct sockaddr_in address;
    int listener = bound_socket(SOCK_STREAM, &address), other;
    SET_UP(listen, listener, 1);
    int stream = connected_socket(SOCK_STREAM, &address);
    try_options(stream, SOL_SOCKET);
    try_options(stream, IPPROTO_TCP);
    try_options(socket_pair(SOCK_STREAM, &other), SOL_SOCKET);
    bound_socket(SOCK_DGRAM, &address);
    int datagrams = connected_socket(SOCK_DGRAM, &address);
    try_options(datagrams, IPPROTO_IP);
    try_options(datagrams, IPPROTO_UDP);
    try_options(UNCHECKED(__NR_socket, AF_INET6, SOCK_DGRAM, 0), IPPROTO_IPV6);
}

SCENARIO(failed_query) {
    CALL(getsockopt, -1, SOL_SOCKET, SO_PEERGROUPS, ROOM_AND_LENGTH(sizeof(gid_t) + 1));
}

SCENARIO(socket_filters) {
    int other, fd = socket_pair(SOCK_DGRAM, &other);
    struct sock_filter *program = INS(struct sock_filter, BPF_STMT(BPF_LD | BPF_IMM, 0x1000100),
                                      BPF_STMT(BPF_RET | BPF_A, 0));
    CALL(setsockopt, fd, SOL_SOCKET, SO_ATTACH_FILTER, SIZED_IN(struct sock_fprog, 2, program));
    CALL(setsockopt, fd, SOL_SOCKET, SO_DETACH_FILTER, SIZED_OUT(int));
}
