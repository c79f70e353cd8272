// Creating and connecting sockets, and their addresses.
#include <sys/un.h>

#include "network.h"

#include <linux/net.h>

#define ANY_ADDRESS ROOM_AND_LENGTH(sizeof(struct sockaddr_storage))

SCENARIO(tcp) {
    struct sockaddr_in address;
    int listener = bound_socket(SOCK_STREAM, &address);
    CALL(listen, listener, 5);
    int fd = CALL(socket, AF_INET, SOCK_STREAM, 0);
    CALL(bind, fd, SIZED_IN(struct sockaddr_in, LOOPBACK_4));
    CALL(connect, fd, copied(&address, sizeof address), sizeof address);
    CALL(getsockname, fd, ANY_ADDRESS);
    CALL(getpeername, fd, ANY_ADDRESS);
    CALL(getpeername, fd, ROOM_AND_LENGTH(5));
    connected_socket(SOCK_STREAM, &address);
    CALL(accept4, listener, ANY_ADDRESS, SOCK_CLOEXEC);
    CALL_64(accept, listener, ANY_ADDRESS);
    CALL(shutdown, fd, SHUT_WR);
}

SCENARIO(ipv6) {
    int fd = CALL(socket, AF_INET6, SOCK_DGRAM, 0);
    CALL(bind, fd, SIZED_IN(struct sockaddr_in6, AF_INET6, .sin6_addr = IN6ADDR_LOOPBACK_INIT));
    CALL(getsockname, fd, ANY_ADDRESS);
}

SCENARIO(unix_addresses) {
    CALL(socketpair, AF_UNIX, SOCK_STREAM, 0, OUTS(int, 2));
    int named = SET_UP(socket, AF_UNIX, SOCK_DGRAM, 0), fd = SET_UP(socket, AF_UNIX, SOCK_DGRAM, 0);
    CALL(getsockname, named, ANY_ADDRESS);
    CALL(bind, named, SIZED_IN(struct sockaddr_un, AF_UNIX, "socket"));
    CALL(getsockname, named, ANY_ADDRESS);
    CALL(bind, fd, SIZED_IN(sa_family_t, AF_UNIX)); // the kernel chooses an abstract name
    CALL(getsockname, fd, ANY_ADDRESS);
    struct sockaddr_un *address = OUT(struct sockaddr_un);
    address->sun_family = AF_UNIX;
    __builtin_strcpy(address->sun_path, "socket");
    CALL(connect, fd, address, sizeof *address);
}

#ifdef __i386__
#define AS_LONG(pointer)       (long)(pointer)
#define GATEWAY(selector, ...) CALL(socketcall, selector, INS(long, __VA_ARGS__))
#define BLOCK_ROOM(size)       AS_LONG(poisoned(size)), size
#define BLOCK_OUTPUT(size)     AS_LONG(poisoned(size)), AS_LONG(IN(socklen_t, size))
#define BLOCK_INPUT(object)    AS_LONG(copied(&(object), sizeof(object))), sizeof(object)

SCENARIO(socketcall) {
    struct sockaddr_in address, any = {LOOPBACK_4};
    int listener = bound_socket(SOCK_STREAM, &address), one = 1;
    GATEWAY(SYS_SOCKETPAIR, AF_UNIX, SOCK_STREAM, 0, AS_LONG(OUTS(int, 2)));
    GATEWAY(SYS_LISTEN, listener, 5);
    int fd = GATEWAY(SYS_SOCKET, AF_INET, SOCK_STREAM, 0);
    GATEWAY(SYS_BIND, fd, BLOCK_INPUT(any));
    GATEWAY(SYS_CONNECT, fd, BLOCK_INPUT(address));
    connected_socket(SOCK_STREAM, &address);
    int peer = GATEWAY(SYS_ACCEPT, listener, BLOCK_OUTPUT(30));
    GATEWAY(SYS_ACCEPT4, listener, BLOCK_OUTPUT(30), 0);
    GATEWAY(SYS_GETSOCKNAME, fd, BLOCK_OUTPUT(30));
    GATEWAY(SYS_GETPEERNAME, fd, BLOCK_OUTPUT(30));
    GATEWAY(SYS_SETSOCKOPT, fd, SOL_SOCKET, SO_KEEPALIVE, BLOCK_INPUT(one));
    GATEWAY(SYS_GETSOCKOPT, fd, SOL_SOCKET, SO_KEEPALIVE, BLOCK_OUTPUT(30));
    GATEWAY(SYS_SEND, fd, BLOCK_INPUT("one"), 0);
    GATEWAY(SYS_SENDTO, fd, BLOCK_INPUT("two"), 0, BLOCK_INPUT(address));
    GATEWAY(SYS_SHUTDOWN, fd, SHUT_WR);
    GATEWAY(SYS_RECV, peer, BLOCK_ROOM(3), 0);
    GATEWAY(SYS_RECVFROM, peer, BLOCK_ROOM(30), 0, BLOCK_OUTPUT(30));
}
#endif
