// Calls that must fail closed, and calls in which the odd build differs by one byte. All go to
// this program's own sockets and terminal.
#include <asm/termbits.h>
#include <fcntl.h>
#include <linux/filter.h>
#include <linux/netlink.h>
#include <linux/openat2.h>
#include <netinet/in.h>
#include <netpacket/packet.h>
#include <signal.h>
#include <sys/ioctl.h>
#include <sys/socket.h>
#include <sys/syscall.h>
#include <sys/uio.h>
#include <sys/un.h>

#include <linux/fs.h>
#include <linux/sockios.h>
#include <linux/vm_sockets.h>

#include "../../programs/scenario.h"

#define LIBRARY                                                                                    \
    (sizeof(long) == 8 ? "/lib/x86_64-linux-gnu/libc.so.6" : "/lib/i386-linux-gnu/libc.so.6")

static int ends[2];

static int own_socket(void) {
    CHECK(socketpair(AF_UNIX, SOCK_DGRAM | SOCK_NONBLOCK, 0, ends) == 0);
    return ends[0];
}

static void check_nothing_came(int fd) {
    CHECK_FAILS(read(fd, &(char){0}, 1), EAGAIN);
}

static ssize_t send_control(int level, int type, const void *data, size_t size) {
    _Alignas(struct cmsghdr) char buffer[64] = {0};
    struct cmsghdr *control = (struct cmsghdr *)buffer;
    *control = (struct cmsghdr){CMSG_LEN(size), level, type};
    memcpy(CMSG_DATA(control), data, size);
    struct msghdr message = {NULL, 0, &(struct iovec){"x", 1}, 1, buffer, CMSG_SPACE(size), 0};
    return sendmsg(own_socket(), &message, 0);
}

static int private_library(void) {
    int library = open(LIBRARY, O_RDONLY);
    CHECK(library >= 0);
    return library;
}

static int own_terminal(int *master) {
    *master = open("/dev/ptmx", O_RDWR | O_NOCTTY);
    CHECK(ioctl(*master, TIOCSPTLCK, &(int){0}) == 0);
    return ioctl(*master, TIOCGPTPEER, O_RDWR | O_NOCTTY | O_NONBLOCK);
}

SCENARIO(set_option) {
    CHECK_FAILS(setsockopt(own_socket(), SOL_SOCKET, SO_ZEROCOPY, &(int){1}, 4), ENOPROTOOPT);
}

SCENARIO(get_option) {
    int value = 7;
    CHECK_FAILS(getsockopt(own_socket(), SOL_SOCKET, SO_NO_CHECK, &value, &(socklen_t){4}),
                ENOPROTOOPT);
    CHECK(value == 7);
}

SCENARIO(option_level) {
    CHECK_FAILS(setsockopt(own_socket(), SOL_TLS, 1, &(int){1}, 4), ENOPROTOOPT);
}

SCENARIO(request) {
    int master;
    CHECK_FAILS(ioctl(own_terminal(&master), TIOCGLCKTRMIOS, &(struct termios){0}), ENOTTY);
}

SCENARIO(command) {
    CHECK_FAILS(fcntl(own_socket(), 9999, 0), EINVAL);
}

SCENARIO(family) {
    struct sockaddr address = {.sa_family = AF_APPLETALK};
    CHECK_FAILS(bind(own_socket(), &address, sizeof address), EAFNOSUPPORT);
    CHECK_FAILS(connect(ends[0], &address, sizeof address), EAFNOSUPPORT);
    CHECK_FAILS(sendto(ends[0], "x", 1, 0, &address, sizeof address), EAFNOSUPPORT);
    check_nothing_came(ends[1]);
}

// Natively a unix socket skips a message of another level, and sends the byte.
SCENARIO(control) {
    CHECK_FAILS(send_control(SOL_IP, IP_RETOPTS, "\1\1\1", 4), EINVAL);
    check_nothing_came(ends[1]);
}

SCENARIO(zero_copy) {
    CHECK_FAILS(send(own_socket(), "x", 1, MSG_ZEROCOPY), ENOBUFS);
    check_nothing_came(ends[1]);
}

SCENARIO(lent_pages) {
    CHECK(pipe2(ends, O_NONBLOCK) == 0);
    CHECK_FAILS(vmsplice(ends[1], &(struct iovec){"x", 1}, 1, 0), ENOSYS);
    check_nothing_came(ends[0]);
}

SCENARIO(typing) {
    int master, terminal = own_terminal(&master);
    CHECK_FAILS(ioctl(terminal, TIOCSTI, "\n"), EPERM);
    check_nothing_came(terminal);
}

SCENARIO(terminal_signal) {
    int master;
    own_terminal(&master);
    CHECK_FAILS(ioctl(master, TIOCSIG, SIGINT), EPERM);
}

SCENARIO(group_owner) {
    int fd = own_socket(), group = getpgrp();
    CHECK_FAILS(fcntl(fd, F_SETOWN, -group), EPERM);
    CHECK_FAILS(fcntl(fd, F_SETOWN_EX, &(struct f_owner_ex){F_OWNER_PGRP, group}), EPERM);
    CHECK_FAILS(ioctl(fd, FIOSETOWN, &(int){-group}), EPERM);
    CHECK_FAILS(ioctl(fd, SIOCSPGRP, &(int){-group}), EPERM);
    CHECK(fcntl(fd, F_GETOWN) == 0);
}

SCENARIO(pass_private) {
    int passed[] = {STDIN_FILENO, private_library()};
    CHECK_FAILS(send_control(SOL_SOCKET, SCM_RIGHTS, passed, sizeof passed), EBADF);
    check_nothing_came(ends[1]);
    CHECK(send_control(SOL_SOCKET, SCM_RIGHTS, passed, sizeof(int)) == 1);
}

SCENARIO(splice_private) {
    CHECK(pipe2(ends, O_NONBLOCK) == 0);
    CHECK_FAILS(splice(private_library(), NULL, ends[1], NULL, 1, 0), EBADF);
    check_nothing_came(ends[0]);
}

SCENARIO(clone_private) {
    struct file_clone_range range = {.src_fd = private_library()};
    CHECK_FAILS(ioctl(open("copy", O_CREAT | O_WRONLY, 0600), FICLONERANGE, &range), EBADF);
}

SCENARIO(close_private) {
    char start[5];
    struct open_how how = {.flags = O_RDONLY};
    int library = (int)syscall(SYS_openat2, AT_FDCWD, LIBRARY, &how, sizeof how);
    CHECK(read(library, start, sizeof start) == 5 && start[4] == sizeof(long) / 4); // its ELF class
    CHECK(close_range(3, ~0U, 0) == 0);
    CHECK_FAILS(read(library, start, 1), EBADF);
}

#define BIND(type, ...) bind(own_socket(), (void *)&(struct type){__VA_ARGS__}, sizeof(struct type))

SCENARIO(unix_path) {
    BIND(sockaddr_un, AF_UNIX, {'s', 'a' + ODD});
}

SCENARIO(abstract_name) {
    BIND(sockaddr_un, AF_UNIX, {[107] = ODD});
}

SCENARIO(ipv4_port) {
    BIND(sockaddr_in, .sin_family = AF_INET, .sin_port = ODD, .sin_addr = {htonl(INADDR_LOOPBACK)});
}

SCENARIO(ipv4_address) {
    BIND(sockaddr_in, .sin_family = AF_INET, .sin_addr = {htonl(INADDR_LOOPBACK + ODD)});
}

SCENARIO(ipv6_address) {
    BIND(sockaddr_in6, .sin6_family = AF_INET6, .sin6_addr.s6_addr[15] = ODD);
}

SCENARIO(netlink_groups) {
    BIND(sockaddr_nl, .nl_family = AF_NETLINK, .nl_groups = ODD);
}

SCENARIO(packet_interface) {
    BIND(sockaddr_ll, .sll_family = AF_PACKET, .sll_ifindex = ODD);
}

SCENARIO(vsock_port) {
    BIND(sockaddr_vm, .svm_family = AF_VSOCK, .svm_cid = VMADDR_CID_LOCAL, .svm_port = ODD);
}

// UDP would take this for an IPv4 address.
SCENARIO(unlabelled_address) {
    struct sockaddr_in address = {.sin_addr = {htonl(INADDR_LOOPBACK + ODD)}};
    sendto(own_socket(), "x", 1, 0, (struct sockaddr *)&address, sizeof address);
}

SCENARIO(passed_descriptor) {
    send_control(SOL_SOCKET, SCM_RIGHTS, (int[]){0, ODD}, 2 * sizeof(int));
}

SCENARIO(credentials) {
    send_control(SOL_SOCKET, SCM_CREDENTIALS, &(struct ucred){getpid(), 0, ODD},
                 sizeof(struct ucred));
}

SCENARIO(control_type) {
    send_control(SOL_IP, ODD ? IP_TOS : IP_TTL, &(int){8}, sizeof(int));
}

SCENARIO(control_byte) {
    send_control(SOL_IP, IP_TOS, &(char){ODD}, 1);
}

SCENARIO(option_value) {
    setsockopt(own_socket(), SOL_SOCKET, SO_SNDBUF, &(int){ODD << 24}, sizeof(int));
}

SCENARIO(filter) {
    struct sock_fprog program = {1, &(struct sock_filter)BPF_STMT(BPF_RET, ODD)};
    setsockopt(own_socket(), SOL_SOCKET, SO_ATTACH_FILTER, &program, sizeof program);
}

SCENARIO(high_open_flag) {
    struct open_how how = {.flags = O_CREAT | (__u64)ODD << 32};
    syscall(SYS_openat2, AT_FDCWD, "created", &how, sizeof how);
}
