// Sending and receiving on sockets, with control messages.
#include <string.h>

#include "network.h"

#include <linux/time_types.h>

#define DATA        .msg_iov = INS(struct iovec, {SIZED_BYTES("two ")}, {SIZED_BYTES("pieces")}), 2
#define ROOMS       .msg_iov = INS(struct iovec, {ROOM(3)}, {ROOM(40)}), 2
#define TO(address) copied(&(address), sizeof(address)), sizeof(address)
#define RECEIVED(controls) ROOM(40), ROOMS, with_gaps(poisoned(controls)), controls, UNSET

static void enable(int fd, int level, int option) {
    SET_UP(setsockopt, fd, level, option, &(int){1}, sizeof(int));
}

SCENARIO(datagrams) {
    struct sockaddr_in address;
    int receiver = bound_socket(SOCK_DGRAM, &address), fd = SET_UP(socket, AF_INET, SOCK_DGRAM, 0);
    CALL(sendto, fd, SIZED_BYTES("datagram"), 0, TO(address));
    CALL(recvfrom, receiver, ROOM(3), MSG_PEEK | MSG_TRUNC, NULL, NULL);
    CALL(recvfrom, receiver, ROOM(40), 0, ROOM_AND_LENGTH(40));
    CALL(recvfrom, receiver, ROOM(40), MSG_DONTWAIT, ROOM_AND_LENGTH(40));
    CALL(sendmsg, fd, IN(struct msghdr, TO(address), DATA, NULL, 0, UNSET), 0);
    CALL(recvmsg, receiver, IN(struct msghdr, RECEIVED(40)), MSG_PEEK);
    struct mmsghdr *sent = INS(struct mmsghdr, {{TO(address), DATA, NULL, 0, UNSET}, UNSET},
                               {{TO(address), DATA, NULL, 0, UNSET}, UNSET});
    CALL(sendmmsg, fd, sent, 2, 0);
    CALL(recvmmsg, receiver, INS(struct mmsghdr, {{RECEIVED(40)}, UNSET}, {{RECEIVED(40)}, UNSET}),
         2, 0, IN(struct __kernel_old_timespec, 100, 0));
    // A leader reads on to the address's full size, having lost the room of all but one message.
    void *cut_short = with_overrun(poisoned(5));
    CALL(recvmmsg, receiver, INS(struct mmsghdr, {{cut_short, 5, ROOMS, NULL, 0, UNSET}, UNSET}), 1,
         MSG_PEEK, NULL);
    CALL_32(recvmmsg_time64, receiver, INS(struct mmsghdr, {{RECEIVED(40)}, UNSET}), 1, 0,
            IN(struct __kernel_timespec, 100, 0));
}

SCENARIO(truncated_stream) {
    struct sockaddr_in address;
    int listener = bound_socket(SOCK_STREAM, &address);
    SET_UP(listen, listener, 1);
    SET_UP(write, connected_socket(SOCK_STREAM, &address), "discarded", 9);
    char *room = poisoned(40);
    // TCP discards what it counts, but a spec cannot tell a stream from a datagram socket.
    waive(room, 9);
    CALL(recvfrom, SET_UP(accept4, listener, NULL, NULL, 0), room, 40, MSG_TRUNC, NULL, NULL);
}

static void receive_with(int level, int option) {
    struct sockaddr_in address;
    int receiver = bound_socket(SOCK_DGRAM, &address);
    if (UNCHECKED(__NR_setsockopt, receiver, level, option, &(int){1}, sizeof(int)) < 0)
        return;
    SET_UP(write, connected_socket(SOCK_DGRAM, &address), "datagram", 8);
    CALL(recvmsg, receiver, IN(struct msghdr, RECEIVED(200)), MSG_PEEK);
    CALL(recvmsg, receiver, IN(struct msghdr, RECEIVED(CMSG_LEN(0))), 0);
}

SCENARIO(received_controls) {
    receive_with(SOL_SOCKET, SO_TIMESTAMP_OLD);
    receive_with(SOL_SOCKET, SO_TIMESTAMP_NEW);
    receive_with(SOL_SOCKET, SO_TIMESTAMPNS_OLD);
    receive_with(SOL_SOCKET, SO_TIMESTAMPNS_NEW);
    receive_with(SOL_IP, IP_PKTINFO);
    receive_with(SOL_IP, IP_RECVTTL);
    receive_with(SOL_IP, IP_RECVTOS);
    receive_with(SOL_IP, IP_RECVORIGDSTADDR);
}

SCENARIO(received_ipv6_controls) {
    struct sockaddr_in6 address = {AF_INET6, .sin6_addr = IN6ADDR_LOOPBACK_INIT};
    int fd = UNCHECKED(__NR_socket, AF_INET6, SOCK_DGRAM, 0);
    if (UNCHECKED(__NR_bind, fd, &address, sizeof address) < 0)
        return;
    SET_UP(getsockname, fd, &address, &(socklen_t){sizeof address});
    enable(fd, SOL_IPV6, IPV6_RECVPKTINFO);
    enable(fd, SOL_IPV6, IPV6_RECVHOPLIMIT);
    enable(fd, SOL_IPV6, IPV6_RECVTCLASS);
    enable(fd, SOL_IPV6, IPV6_RECVORIGDSTADDR);
    if (CALL(sendto, fd, SIZED_BYTES("datagram"), 0, TO(address)) > 0)
        CALL(recvmsg, fd, IN(struct msghdr, RECEIVED(300)), 0);
}

SCENARIO(passed_descriptors) {
    int receiver, fd = socket_pair(SOCK_DGRAM, &receiver), passed[] = {fd, receiver, fd};
    enable(receiver, SOL_SOCKET, SO_PASSCRED);
    struct cmsghdr *control = poisoned(CMSG_SPACE(sizeof passed));
    *control = (struct cmsghdr){CMSG_LEN(sizeof passed), SOL_SOCKET, SCM_RIGHTS};
    memcpy(CMSG_DATA(control), passed, sizeof passed);
    CALL(sendmsg, fd, IN(struct msghdr, NULL, 0, DATA, control, CMSG_SPACE(sizeof passed), UNSET),
         0);
    CALL(recvmsg, receiver, IN(struct msghdr, RECEIVED(200)), MSG_DONTWAIT);
}
