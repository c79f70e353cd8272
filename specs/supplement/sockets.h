// The parts of the socket interface that the kernel's UAPI headers leave to the libc.
#include <linux/time.h> // which linux/errqueue.h needs

#include <linux/errqueue.h>
#include <linux/in.h>
#include <linux/in6.h>
#include <linux/socket.h>
#include <linux/types.h>

#define AF_UNSPEC  0
#define AF_UNIX    1
#define AF_INET    2
#define AF_INET6   10
#define AF_NETLINK 16
#define AF_PACKET  17
#define AF_VSOCK   40

#define SOCK_STREAM    1
#define SOCK_DGRAM     2
#define SOCK_RAW       3
#define SOCK_SEQPACKET 5
#define SOCK_TYPE_MASK 0xf
#define SOCK_CLOEXEC   O_CLOEXEC
#define SOCK_NONBLOCK  O_NONBLOCK

struct sockaddr {
    __kernel_sa_family_t sa_family;
    char sa_data[];
};

// linux/vm_sockets.h has it, but needs a libc.
struct sockaddr_vm {
    __kernel_sa_family_t svm_family;
    unsigned short svm_reserved1;
    unsigned int svm_port, svm_cid;
    __u8 svm_flags, svm_zero[3];
};

#define SHUT_RD   0
#define SHUT_WR   1
#define SHUT_RDWR 2

#define SOL_IP      0
#define SOL_TCP     6
#define SOL_UDP     17
#define SOL_IPV6    41
#define SOL_ICMPV6  58
#define SOL_PACKET  263
#define SOL_NETLINK 270

struct linger {
    int l_onoff, l_linger;
};

// Structs group_req and group_source_req, with the address family that each level expects.
#define STORED(family)                                                                             \
    union {                                                                                        \
        struct family address;                                                                     \
        struct __kernel_sockaddr_storage storage;                                                  \
    }

struct ipv4_group_req {
    __u32 interface;
    STORED(sockaddr_in) group;
};

struct ipv6_group_req {
    __u32 interface;
    STORED(sockaddr_in6) group;
};

struct ipv4_group_source_req {
    __u32 interface;
    STORED(sockaddr_in) group, source;
};

struct ipv6_group_source_req {
    __u32 interface;
    STORED(sockaddr_in6) group, source;
};

#define SCM_RIGHTS      1
#define SCM_CREDENTIALS 2
#define SCM_SECURITY    3
#define SCM_PIDFD       4

#define MSG_OOB          0x1
#define MSG_PEEK         0x2
#define MSG_DONTROUTE    0x4
#define MSG_CTRUNC       0x8
#define MSG_TRUNC        0x20
#define MSG_DONTWAIT     0x40
#define MSG_EOR          0x80
#define MSG_WAITALL      0x100
#define MSG_CONFIRM      0x800
#define MSG_ERRQUEUE     0x2000
#define MSG_NOSIGNAL     0x4000
#define MSG_MORE         0x8000
#define MSG_WAITFORONE   0x10000
#define MSG_ZEROCOPY     0x4000000
#define MSG_FASTOPEN     0x20000000
#define MSG_CMSG_CLOEXEC 0x40000000

struct ucred {
    __u32 pid, uid, gid;
};

struct msghdr {
    void *msg_name;
    int msg_namelen;
    struct iovec *msg_iov;
    __kernel_size_t msg_iovlen;
    void *msg_control;
    __kernel_size_t msg_controllen;
    unsigned int msg_flags;
};

struct mmsghdr {
    struct msghdr msg_hdr;
    unsigned int msg_len;
};

struct cmsghdr {
    __kernel_size_t cmsg_len;
    int cmsg_level, cmsg_type;
};

// The payloads of IP_RECVERR and IPV6_RECVERR.
struct ipv4_error {
    struct sock_extended_err error;
    struct sockaddr_in offender;
};

struct ipv6_error {
    struct sock_extended_err error;
    struct sockaddr_in6 offender;
};
