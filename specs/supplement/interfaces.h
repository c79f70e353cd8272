// What the ioctls on network interfaces take. linux/if.h has it, but needs a libc.
#include <linux/in.h>

#define IFNAMSIZ 16

struct ifmap {
    unsigned long mem_start, mem_end;
    unsigned short base_addr;
    unsigned char irq, dma, port;
};

struct ifreq {
    char ifr_name[IFNAMSIZ];
    union {
        struct sockaddr_in ifr_ipv4;
        struct {
            unsigned short type;
            unsigned char bytes[6];
        } ifr_ethernet;
        short ifr_flags;
        int ifr_ifindex, ifr_metric, ifr_mtu, ifr_qlen;
        struct ifmap ifr_map;
    };
};

struct ifconf {
    int ifc_len;
    struct ifreq *ifc_req;
};
