#include <fcntl.h>
#include <netinet/udp.h>
#include <sys/time.h>
#include <time.h>

#include "loopback.h"

struct message {
    struct msghdr header;
    struct iovec data;
    char text[16];
    _Alignas(struct cmsghdr) char control[256];
};

static void prepare(struct message *message, size_t text_size, size_t control_size) {
    *message = (struct message){.text = "abcdefgh", .data = {message->text, text_size}};
    message->header = (struct msghdr){.msg_iov = &message->data,
                                      .msg_iovlen = 1,
                                      .msg_control = message->control,
                                      .msg_controllen = control_size};
}

static void attach(struct message *message, int level, int type, const void *data, size_t size) {
    struct cmsghdr *control = (struct cmsghdr *)(message->control + message->header.msg_controllen);
    *control = (struct cmsghdr){CMSG_LEN(size), level, type};
    memcpy(CMSG_DATA(control), data, size);
    message->header.msg_controllen += CMSG_SPACE(size);
}

static void show_control(struct cmsghdr *control) {
    size_t size = control->cmsg_len - CMSG_LEN(0);
    int level = control->cmsg_level, type = control->cmsg_type;
    void *data = CMSG_DATA(control);
    printf("control %d.%d\n", level, type);
    if (level == SOL_SOCKET && type == SCM_CREDENTIALS) {
        SHOW(size);
        SHOW(memcmp(data, &(struct ucred){getpid(), getuid(), getgid()}, size));
    } else if (level == SOL_SOCKET && type != SCM_RIGHTS) {
        SHOW(size == sizeof(struct timeval));
        SHOW(labs(((struct timeval *)data)->tv_sec - time(NULL)) < 3600);
    } else {
        show_bytes("payload", data, size);
    }
}

static void receive(int fd, size_t text_size, size_t control_size, int flags) {
    struct message message;
    prepare(&message, text_size, control_size);
    memset(message.text, '-', 8);
    SHOW(recvmsg(fd, &message.header, flags));
    printf("%s flags %#x\n", message.text, message.header.msg_flags & ~MSG_CMSG_CLOEXEC);
    for (struct cmsghdr *control = CMSG_FIRSTHDR(&message.header); control;
         control = CMSG_NXTHDR(&message.header, control))
        show_control(control);
}

static void descriptors_and_credentials(void) {
    int ends[2], pipe_ends[2];
    MUST(socketpair(AF_UNIX, SOCK_DGRAM, 0, ends));
    MUST(pipe(pipe_ends));
    struct message message;
    prepare(&message, 8, 0);
    attach(&message, SOL_SOCKET, SCM_RIGHTS, pipe_ends, sizeof pipe_ends);
    for (int i = 0; i < 3; i++)
        SHOW(sendmsg(ends[0], &message.header, 0));
    receive(ends[1], 8, sizeof message.control, MSG_CMSG_CLOEXEC);
    int copy = pipe_ends[1] + 1;
    SHOW(fcntl(copy, F_GETFD));
    SHOW(write(copy + 1, "xy", 2));
    SHOW(read(pipe_ends[0], message.text, 8));
    receive(ends[1], 3, CMSG_LEN(sizeof(int)), 0); // room for one of the two
    receive(ends[1], 3, 0, MSG_TRUNC);

    set_number(ends[1], SOL_SOCKET, SO_PASSCRED, 1);
    struct ucred own = {getpid(), getuid(), getgid()};
    attach(&message, SOL_SOCKET, SCM_CREDENTIALS, &own, sizeof own);
    for (int i = 0; i < 2; i++)
        SHOW(sendmsg(ends[0], &message.header, 0));
    receive(ends[1], 8, sizeof message.control, 0);
    receive(ends[1], 8, CMSG_LEN(sizeof(pid_t)), 0); // room for part of a struct
}

static void packet_details(int family, int level, const int *options, int hops, int class) {
    struct endpoint end = on_loopback(family, SOCK_DGRAM);
    if (SHOW(end.fd) == -1)
        return;
    for (int i = 0; i < 3; i++)
        set_number(end.fd, level, options[i], 1);
    set_number(end.fd, SOL_SOCKET, family == AF_INET ? SO_TIMESTAMP : SO_TIMESTAMPNS, 1);
    struct message message;
    prepare(&message, 8, 0);
    message.header.msg_name = &end.any;
    message.header.msg_namelen = end.size;
    attach(&message, level, hops, &(int){17}, sizeof(int));
    attach(&message, level, class, &(int){0x10}, sizeof(int));
    attach(&message, SOL_UDP, UDP_SEGMENT, &(uint16_t){5}, sizeof(uint16_t));
    if (family == AF_INET)
        attach(&message, level, IP_PKTINFO, &(struct in_pktinfo){.ipi_spec_dst = end.v4.sin_addr},
               sizeof(struct in_pktinfo));
    else
        attach(&message, level, IPV6_PKTINFO, &(struct in6_pktinfo){end.v6.sin6_addr, 0},
               sizeof(struct in6_pktinfo));
    if (SHOW(sendmsg(end.fd, &message.header, 0)) == -1)
        return;
    receive(end.fd, 8, sizeof message.control, 0);
    receive(end.fd, 8, sizeof message.control, 0);
}

// A socket that is connected to itself rejects what others send.
static void errors(int family, int level, int option) {
    struct endpoint closed = on_loopback(family, SOCK_DGRAM), end = on_loopback(family, SOCK_DGRAM);
    if (SHOW(end.fd) == -1)
        return;
    MUST(connect(closed.fd, &closed.any, closed.size));
    set_number(end.fd, level, option, 1);
    SHOW(sendto(end.fd, "lost", 4, 0, &closed.any, closed.size));
    wait_for(end.fd, POLLERR);
    receive(end.fd, 8, 256, MSG_ERRQUEUE);
}

static void batches(void) {
    struct endpoint end = on_loopback(AF_INET, SOCK_DGRAM), sources[3] = {0};
    char texts[3][8] = {"one", "three", "seventy"};
    struct iovec pieces[3];
    struct mmsghdr batch[3];
    for (int i = 0; i < 3; i++) {
        pieces[i] = (struct iovec){texts[i], strlen(texts[i])};
        batch[i] = (struct mmsghdr){{&end.any, end.size, &pieces[i], 1, NULL, 0, 0}, 99};
    }
    SHOW(sendmmsg(end.fd, batch, 3, 0));
    for (int i = 0; i < 3; i++) {
        SHOW(batch[i].msg_len);
        memset(texts[i], '-', 7);
        pieces[i].iov_len = 5;
        batch[i].msg_hdr.msg_name = &sources[i].any;
        batch[i].msg_hdr.msg_namelen = i == 1 ? 4 : sizeof sources[i].v6;
    }
    SHOW(recvmmsg(end.fd, batch, 3, MSG_TRUNC, &(struct timespec){100, 0}));
    for (int i = 0; i < 3; i++)
        printf("%s %u %#x %u %d %s\n", texts[i], batch[i].msg_len, batch[i].msg_hdr.msg_flags,
               batch[i].msg_hdr.msg_namelen, sources[i].v4.sin_port == end.v4.sin_port,
               inet_ntoa(sources[i].v4.sin_addr));
    SHOW(recvmmsg(end.fd, batch, 3, MSG_DONTWAIT, NULL));
}

static void truncated_datagrams(void) {
    struct endpoint end = on_loopback(AF_INET, SOCK_DGRAM), source = {.size = sizeof source.v6};
    char text[8] = "-------";
    SHOW(syscall(SYS_sendto, end.fd, "abcdef", 6, 0, &end.any, end.size));
    SHOW(recv(end.fd, NULL, 0, MSG_PEEK | MSG_TRUNC));
    SHOW(syscall(SYS_recvfrom, end.fd, text, 2, MSG_TRUNC, &source.any, &source.size));
    printf("%s %u %d\n", text, source.size, memcmp(&source.any, &end.any, end.size));
}

int main(void) {
    descriptors_and_credentials();
    packet_details(AF_INET, SOL_IP, (int[]){IP_PKTINFO, IP_RECVTTL, IP_RECVTOS}, IP_TTL, IP_TOS);
    packet_details(AF_INET6, SOL_IPV6,
                   (int[]){IPV6_RECVPKTINFO, IPV6_RECVHOPLIMIT, IPV6_RECVTCLASS}, IPV6_HOPLIMIT,
                   IPV6_TCLASS);
    errors(AF_INET, SOL_IP, IP_RECVERR);
    errors(AF_INET6, SOL_IPV6, IPV6_RECVERR);
    batches();
    truncated_datagrams();
}
