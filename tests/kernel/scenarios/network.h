// Sockets of the scenario's own, on the loopback interface.
#ifndef NETWORK_H
#define NETWORK_H

#include <netinet/in.h>
#include <sys/socket.h>

#include "scenario.h"

// Two arguments: room for an output, and a pointer to its length.
#define ROOM_AND_LENGTH(size) poisoned(size), IN(socklen_t, size)

#define LOOPBACK_4 .sin_family = AF_INET, .sin_addr = {htonl(INADDR_LOOPBACK)}

// Bound to a port that the kernel has chosen.
static inline int bound_socket(int type, struct sockaddr_in *address) {
    int fd = SET_UP(socket, AF_INET, type, 0);
    *address = (struct sockaddr_in){LOOPBACK_4};
    SET_UP(bind, fd, address, sizeof *address);
    SET_UP(getsockname, fd, address, &(socklen_t){sizeof *address});
    return fd;
}

static inline int connected_socket(int type, const struct sockaddr_in *address) {
    int fd = SET_UP(socket, AF_INET, type, 0);
    SET_UP(connect, fd, address, sizeof *address);
    return fd;
}

// Returns one end, and stores the other.
static inline int socket_pair(int type, int *other) {
    int ends[2];
    SET_UP(socketpair, AF_UNIX, type, 0, ends);
    *other = ends[1];
    return ends[0];
}

#endif
