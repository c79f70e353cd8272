#include <linux/filter.h>
#include <net/if.h>
#include <netinet/tcp.h>
#include <netinet/udp.h>
#include <sys/time.h>

#include "loopback.h"

// Prints the whole buffer, so that a byte too many shows.
static void show_option(const char *label, int fd, int level, int name, socklen_t room) {
    unsigned char value[20];
    memset(value, 0xee, sizeof value);
    show(label, getsockopt(fd, level, name, value, &room));
    SHOW(room);
    show_bytes("value", value, sizeof value);
}

static void round_trip(const char *label, int fd, int level, int name, int value) {
    show(label, setsockopt(fd, level, name, &value, sizeof value));
    show_option(label, fd, level, name, 8);
}

#define GET(fd, level, name, room)  show_option(#name, fd, level, name, room)
#define SET(fd, level, name, value) round_trip(#name, fd, level, name, value)

static void numbers(int tcp, int udp, int udp6) {
    SET(tcp, SOL_SOCKET, SO_REUSEADDR, 1);
    SET(tcp, SOL_SOCKET, SO_KEEPALIVE, 1);
    SET(tcp, SOL_SOCKET, SO_SNDBUF, 8192);
    SET(tcp, SOL_TCP, TCP_NODELAY, 1);
    SET(tcp, SOL_TCP, TCP_KEEPIDLE, 300);
    SET(tcp, SOL_TCP, TCP_KEEPCNT, -1);
    SET(tcp, SOL_TCP, TCP_DEFER_ACCEPT, 1);
    SET(udp, SOL_IP, IP_TOS, 0x10);
    SET(udp, SOL_UDP, UDP_SEGMENT, 1200);
    SET(udp6, SOL_IPV6, IPV6_V6ONLY, 1);
    SET(udp6, SOL_IPV6, IPV6_UNICAST_HOPS, 9);
    GET(tcp, SOL_SOCKET, SO_TYPE, 4);
    GET(tcp, SOL_SOCKET, SO_SNDBUF, 2);
    GET(tcp, SOL_SOCKET, SO_ERROR, 0);
    SHOW(setsockopt(udp, SOL_IP, IP_MULTICAST_TTL, "\7", 1));
    GET(udp, SOL_IP, IP_MULTICAST_TTL, 1);
    SHOW(setsockopt(tcp, SOL_SOCKET, SO_REUSEADDR, "\1", 1));
    SHOW(setsockopt(tcp, SOL_SOCKET, SO_REUSEADDR, NULL, 4));
}

static void structs_and_text(int tcp) {
    SHOW(setsockopt(tcp, SOL_SOCKET, SO_LINGER, &(struct linger){1, 7}, sizeof(struct linger)));
    GET(tcp, SOL_SOCKET, SO_LINGER, 20);
    SHOW(setsockopt(tcp, SOL_TCP, TCP_CONGESTION, "reno", 4));
    GET(tcp, SOL_TCP, TCP_CONGESTION, 20);
    GET(tcp, SOL_TCP, TCP_CONGESTION, 3);
    SHOW(setsockopt(tcp, SOL_SOCKET, SO_BINDTODEVICE, "lo", 3));
    GET(tcp, SOL_SOCKET, SO_BINDTODEVICE, 20);
    GET(tcp, SOL_IP, IP_OPTIONS, 20);
}

// One ABI uses the old option where the other uses the new one.
static void timeouts(int fd) {
    struct timeval old = {3, 500000};
    long long new[2] = {3, 500000};
    int is_narrow = sizeof(long) == 4;
    SHOW(is_narrow ? setsockopt(fd, SOL_SOCKET, SO_RCVTIMEO_NEW, new, sizeof new)
                   : setsockopt(fd, SOL_SOCKET, SO_RCVTIMEO_OLD, &old, sizeof old));
    SHOW(setsockopt(fd, SOL_SOCKET, SO_SNDTIMEO_OLD, &(struct timeval){2, 0}, sizeof old));
    socklen_t size = sizeof old;
    old = (struct timeval){0};
    SHOW(getsockopt(fd, SOL_SOCKET, SO_RCVTIMEO_OLD, &old, &size));
    printf("%d %ld %ld\n", size == sizeof old, old.tv_sec, old.tv_usec);
    GET(fd, SOL_SOCKET, SO_SNDTIMEO_NEW, 20);
}

static void filters(void) {
    struct endpoint end = on_loopback(AF_INET, SOCK_DGRAM);
    struct sock_filter keep_three[] = {BPF_STMT(BPF_LD | BPF_IMM, sizeof(struct udphdr) + 3),
                                       BPF_STMT(BPF_RET | BPF_A, 0)};
    struct sock_fprog program = {2, keep_three};
    char text[8];
    SHOW(setsockopt(end.fd, SOL_SOCKET, SO_ATTACH_FILTER, &program, sizeof program));
    for (int round = 0; round < 2; round++) {
        MUST(sendto(end.fd, "abcdef", 6, 0, &end.any, end.size));
        SHOW(recv(end.fd, text, sizeof text, 0));
        SHOW(setsockopt(end.fd, SOL_SOCKET, SO_DETACH_FILTER, &round, sizeof round));
    }
}

static void peers(void) {
    int ends[2];
    MUST(socketpair(AF_UNIX, SOCK_STREAM, 0, ends));
    struct ucred peer;
    socklen_t size = sizeof peer;
    SHOW(getsockopt(ends[0], SOL_SOCKET, SO_PEERCRED, &peer, &size));
    SHOW(peer.pid == getpid() && peer.uid == geteuid() && peer.gid == getegid());
    size = 0;
    getsockopt(ends[0], SOL_SOCKET, SO_PEERGROUPS, NULL, &size);
    SHOW(size == (socklen_t)getgroups(0, NULL) * sizeof(gid_t));
}

static void connection_state(void) {
    struct endpoint server = on_loopback(AF_INET, SOCK_STREAM);
    int client = (int)MUST(socket(AF_INET, SOCK_STREAM, 0));
    MUST(listen(server.fd, 1));
    MUST(connect(client, &server.any, server.size));
    union {
        struct tcp_info info;
        char room[1024];
    } state;
    socklen_t size = sizeof state;
    SHOW(getsockopt(client, SOL_TCP, TCP_INFO, &state, &size));
    printf("%u %u %u %u\n", size, state.info.tcpi_state, state.info.tcpi_options,
           state.info.tcpi_pmtu);
    GET(server.fd, SOL_TCP, TCP_INFO, 3);
    MUST(close(server.fd));
    wait_for(client, POLLIN);
    GET(client, SOL_SOCKET, SO_ERROR, 4);
}

// Leaving succeeds only if the kernel understood which group was joined.
static void multicast(int udp, int udp6) {
    unsigned loopback = if_nametoindex("lo");
    struct sockaddr_in group = {.sin_family = AF_INET, .sin_addr = {inet_addr("239.1.2.3")}};
    struct ip_mreq by_address = {group.sin_addr, {htonl(INADDR_LOOPBACK)}};
    struct group_req request;
    memset(&request, (int)sizeof(long), sizeof request); // differs where the kernel does not read
    request.gr_interface = loopback;
    memcpy(&request.gr_group, &group, sizeof group);
    SHOW(setsockopt(udp, SOL_IP, IP_ADD_MEMBERSHIP, &by_address, sizeof by_address));
    SHOW(setsockopt(udp, SOL_IP, MCAST_LEAVE_GROUP, &request, sizeof request));
    SHOW(setsockopt(udp, SOL_IP, IP_DROP_MEMBERSHIP, &by_address, sizeof by_address));
    SHOW(setsockopt(udp, SOL_IP, IP_MULTICAST_IF, &by_address.imr_interface, 4));
    GET(udp, SOL_IP, IP_MULTICAST_IF, 8);

    struct sockaddr_in6 group6 = {.sin6_family = AF_INET6};
    inet_pton(AF_INET6, "ff01::123", &group6.sin6_addr);
    struct ipv6_mreq membership = {group6.sin6_addr, loopback};
    memcpy(&request.gr_group, &group6, sizeof group6);
    SHOW(setsockopt(udp6, SOL_IPV6, MCAST_JOIN_GROUP, &request, sizeof request));
    SHOW(setsockopt(udp6, SOL_IPV6, IPV6_LEAVE_GROUP, &membership, sizeof membership));
}

int main(void) {
    int tcp = (int)MUST(socket(AF_INET, SOCK_STREAM, 0));
    int udp = (int)MUST(socket(AF_INET, SOCK_DGRAM, 0)), udp6 = socket(AF_INET6, SOCK_DGRAM, 0);
    numbers(tcp, udp, udp6);
    structs_and_text(tcp);
    timeouts(tcp);
    filters();
    peers();
    connection_state();
    multicast(udp, udp6);
}
