// Sockets on the loopback interface, at ports that the kernel picks.
#ifndef LOOPBACK_H
#define LOOPBACK_H

#include <arpa/inet.h>
#include <poll.h>
#include <sys/socket.h>

#include "show.h"

struct endpoint {
    int fd; // -1 if the machine lacks the family
    socklen_t size;
    union {
        struct sockaddr any;
        struct sockaddr_in v4;
        struct sockaddr_in6 v6;
    };
};

static inline struct endpoint on_loopback(int family, int type) {
    struct endpoint end = {.fd = socket(family, type, 0), .size = sizeof end.v6};
    end.v6 = (struct sockaddr_in6){.sin6_family = AF_INET6, .sin6_addr = in6addr_loopback};
    if (family == AF_INET)
        end.v4 = (struct sockaddr_in){.sin_family = AF_INET, .sin_addr = {htonl(INADDR_LOOPBACK)}};
    if (bind(end.fd, &end.any, end.size) == -1)
        end.fd = -1;
    else
        MUST(getsockname(end.fd, &end.any, &end.size));
    return end;
}

static inline void set_number(int fd, int level, int name, int value) {
    MUST(setsockopt(fd, level, name, &value, sizeof value));
}

static inline void wait_for(int fd, short events) {
    MUST(poll(&(struct pollfd){fd, events, 0}, 1, -1));
}

static inline void show_bytes(const char *label, const void *bytes, size_t size) {
    printf("%s:", label);
    for (size_t i = 0; i < size; i++)
        printf(" %02x", ((const unsigned char *)bytes)[i]);
    printf("\n");
}

#endif
