// Requests to sockets, and about the loopback interface.
#include <net/if.h>
#include <string.h>

#include "network.h"

#include <asm/ioctls.h>
#include <asm/sockios.h>
#include <linux/sockios.h>
#include <linux/time_types.h>

SCENARIO(socket_requests) {
    struct sockaddr_in address;
    int fd = bound_socket(SOCK_DGRAM, &address), listener;
    SET_UP(write, connected_socket(SOCK_DGRAM, &address), "datagram", 8);
    SET_UP(read, fd, &(char){0}, 1);
    CALL(ioctl, fd, SIOCGSTAMP_OLD, OUT(struct __kernel_old_timeval));
    CALL(ioctl, fd, SIOCGSTAMPNS_OLD, OUT(struct __kernel_old_timespec));
    CALL(ioctl, fd, SIOCGSTAMP_NEW, OUT(struct __kernel_sock_timeval));
    CALL(ioctl, fd, SIOCGSTAMPNS_NEW, OUT(struct __kernel_timespec));
    CALL(ioctl, fd, FIOSETOWN, IN(int, SET_UP(getpid)));
    CALL(ioctl, fd, FIOGETOWN, OUT(int));
    listener = bound_socket(SOCK_STREAM, &address);
    SET_UP(listen, listener, 1);
    fd = connected_socket(SOCK_STREAM, &address);
    CALL(ioctl, fd, SIOCATMARK, OUT(int));
    CALL(ioctl, fd, SIOCOUTQ, OUT(int));
    CALL(ioctl, fd, SIOCOUTQNSD, OUT(int));
}

static struct ifreq *about_loopback(void) {
    struct ifreq *request = with_gaps(OUT(struct ifreq));
    strcpy(request->ifr_name, "lo");
    WAIVE(request->ifr_name[IFNAMSIZ - 1]); // the kernel ends its copy of the name there
    return request;
}

ISOLATED_SCENARIO(interfaces) {
    int fd = SET_UP(socket, AF_INET, SOCK_DGRAM, 0);
    static const int queries[] = {SIOCGIFINDEX,   SIOCGIFMTU,   SIOCGIFMETRIC,  SIOCGIFTXQLEN,
                                  SIOCGIFFLAGS,   SIOCGIFADDR,  SIOCGIFNETMASK, SIOCGIFBRDADDR,
                                  SIOCGIFDSTADDR, SIOCGIFHWADDR};
    for (size_t i = 0; i < sizeof queries / sizeof *queries; i++)
        CALL(ioctl, fd, queries[i], about_loopback());
    CALL(ioctl, fd, SIOCGIFCONF,
         IN(struct ifconf, 3 * sizeof(struct ifreq), {(char *)OUTS(struct ifreq, 3)}));
    CALL(ioctl, fd, SIOCGIFCONF, IN(struct ifconf, 0, {NULL}));

    struct ifreq *request = with_gaps(OUT(struct ifreq));
    request->ifr_ifindex = 1;
    CALL(ioctl, fd, SIOCGIFNAME, request);
    request = about_loopback();
    request->ifr_mtu = 2000;
    CALL(ioctl, fd, SIOCSIFMTU, request);
    request = about_loopback();
    request->ifr_flags = IFF_UP;
    CALL(ioctl, fd, SIOCSIFFLAGS, request);
}
