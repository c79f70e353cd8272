#include <fcntl.h>
#include <linux/netlink.h>
#include <stddef.h>
#include <sys/un.h>

#include "loopback.h"

// Prints the whole buffer, so that a byte too many shows.
static void show_name(int fd, socklen_t room) {
    unsigned char name[20];
    memset(name, 0xee, sizeof name);
    SHOW(getsockname(fd, (struct sockaddr *)name, &room));
    SHOW(room);
    show_bytes("name", name, sizeof name);
}

static void paths(void) {
    struct sockaddr_un address;
    memset(&address, (int)sizeof(long), sizeof address); // differs, but lies after the terminator
    address.sun_family = AF_UNIX;
    strcpy(address.sun_path, "socket");
    int server = (int)SHOW(socket(AF_UNIX, SOCK_SEQPACKET | SOCK_CLOEXEC, 0));
    show_name(server, 20);
    SHOW(bind(server, (struct sockaddr *)&address, sizeof address));
    SHOW(listen(server, 1));
    for (socklen_t room = 0; room <= 10; room++)
        show_name(server, room);

    int client = (int)MUST(socket(AF_UNIX, SOCK_SEQPACKET, 0));
    SHOW(connect(client, (struct sockaddr *)&address, sizeof address));
    socklen_t size = sizeof address;
    int peer = (int)SHOW(accept4(server, (struct sockaddr *)&address, &size, SOCK_NONBLOCK));
    SHOW(size);
    SHOW(fcntl(peer, F_GETFL) & O_NONBLOCK);
    size = sizeof address;
    SHOW(getpeername(client, (struct sockaddr *)&address, &size));
    printf("%u %s\n", size, address.sun_path);
    SHOW(bind(client, (struct sockaddr *)&address, 4096));
}

static void abstract_names(void) {
    struct sockaddr_un address = {AF_UNIX, ""}, reported = {0};
    snprintf(address.sun_path + 1, 32, "isocall%c%010d", 0, getpid());
    socklen_t size = offsetof(struct sockaddr_un, sun_path) + 19, room = sizeof reported;
    int fd = (int)MUST(socket(AF_UNIX, SOCK_DGRAM, 0));
    SHOW(bind(fd, (struct sockaddr *)&address, size));
    SHOW(getsockname(fd, (struct sockaddr *)&reported, &room));
    SHOW(room == size && memcmp(&address, &reported, sizeof address) == 0);
}

static void streams(int family) {
    struct endpoint server = on_loopback(family, SOCK_STREAM), seen = {.size = sizeof seen.v6};
    struct endpoint client = on_loopback(family, SOCK_STREAM);
    if (SHOW(server.fd) == -1)
        return;
    SHOW(listen(server.fd, 5));
    SHOW(connect(client.fd, &server.any, server.size));
    int peer = (int)SHOW(accept(server.fd, &seen.any, &seen.size));
    SHOW(seen.size);
    SHOW(memcmp(&seen.any, &client.any, client.size));
    SHOW(getpeername(client.fd, &seen.any, &seen.size));
    SHOW(memcmp(&seen.any, &server.any, server.size));

    char text[8] = "";
    SHOW(send(client.fd, "hello", 5, 0));
    SHOW(shutdown(client.fd, SHUT_WR));
    SHOW(recv(peer, text, sizeof text, MSG_WAITALL));
    puts(text);
    SHOW(send(client.fd, "more", 4, MSG_NOSIGNAL));
    MUST(fcntl(server.fd, F_SETFL, O_NONBLOCK));
    SHOW(accept(server.fd, NULL, NULL));
}

static void disconnecting(void) {
    struct endpoint end = on_loopback(AF_INET, SOCK_DGRAM);
    SHOW(connect(end.fd, &end.any, end.size));
    struct sockaddr nowhere;
    memset(&nowhere, (int)sizeof(long), sizeof nowhere); // differs, but the kernel does not read it
    nowhere.sa_family = AF_UNSPEC;
    SHOW(connect(end.fd, &nowhere, sizeof nowhere));
    SHOW(getpeername(end.fd, &end.any, &end.size));
}

static void netlink(void) {
    struct sockaddr_nl address = {.nl_family = AF_NETLINK, .nl_pad = sizeof(long)};
    socklen_t size = sizeof address;
    int fd = (int)SHOW(socket(AF_NETLINK, SOCK_RAW, NETLINK_USERSOCK));
    SHOW(bind(fd, (struct sockaddr *)&address, size));
    SHOW(getsockname(fd, (struct sockaddr *)&address, &size));
    printf("%u %u %d %u\n", size, address.nl_pad, address.nl_pid != 0, address.nl_groups);
}

// The i386 libc reaches all of the above through socketcall.
static void direct_syscalls(void) {
    int ends[2], type = 0;
    socklen_t size = sizeof type;
    struct sockaddr_un address = {AF_UNIX, "direct"};
    SHOW(socketpair(AF_UNIX, SOCK_DGRAM, 0, ends));
    SHOW(syscall(SYS_socketpair, AF_UNIX, SOCK_STREAM, 0, ends));
    printf("%d %d\n", ends[0], ends[1]);
    SHOW(syscall(SYS_getsockopt, ends[0], SOL_SOCKET, SO_TYPE, &type, &size));
    SHOW(syscall(SYS_setsockopt, ends[0], SOL_SOCKET, SO_PASSCRED, &type, size));
    SHOW(syscall(SYS_shutdown, ends[0], SHUT_RDWR));
    int server = (int)SHOW(syscall(SYS_socket, AF_UNIX, SOCK_STREAM, 0));
    int client = (int)MUST(socket(AF_UNIX, SOCK_STREAM, 0));
    SHOW(syscall(SYS_bind, server, &address, sizeof address));
    SHOW(syscall(SYS_listen, server, 1));
    SHOW(syscall(SYS_connect, client, &address, sizeof address));
    SHOW(syscall(SYS_accept4, server, NULL, NULL, SOCK_CLOEXEC));
    size = sizeof address;
    SHOW(syscall(SYS_getpeername, client, &address, &size));
    SHOW(size);
    SHOW(syscall(SYS_getsockname, client, &address, &size));
    SHOW(size);
}

int main(void) {
    paths();
    abstract_names();
    streams(AF_INET);
    streams(AF_INET6);
    disconnecting();
    netlink();
    direct_syscalls();
}
