#include <asm/termbits.h>
#include <fcntl.h>
#include <linux/fiemap.h>
#include <linux/fs.h>
#include <linux/sockios.h>
#include <net/if.h>
#include <sys/ioctl.h>
#include <sys/time.h>
#include <time.h>

#include "loopback.h"

static void show_number(const char *label, int fd, unsigned long request) {
    int number[2] = {-7, -7}; // the second shows a write that is too wide
    show(label, ioctl(fd, request, number));
    printf("%d %d\n", number[0], number[1]);
}

#define NUMBER(fd, request) show_number(#request, fd, request)

static void terminals(void) {
    int master = (int)MUST(open("/dev/ptmx", O_RDWR | O_NOCTTY));
    NUMBER(master, TIOCGPTLCK);
    SHOW(ioctl(master, TIOCSPTLCK, &(int){0}));
    int terminal = (int)SHOW(ioctl(master, TIOCGPTPEER, O_RDWR | O_NOCTTY));
    unsigned number = ~0U;
    SHOW(ioctl(master, TIOCGPTN, &number) == 0 && number != ~0U);

    struct termios2 speeds;
    SHOW(ioctl(terminal, TCGETS2, &speeds));
    speeds.c_cflag = (speeds.c_cflag & ~CBAUD) | BOTHER;
    speeds.c_ospeed = 12345;
    SHOW(ioctl(terminal, TCSETSW2, &speeds));
    struct termios settings;
    SHOW(ioctl(terminal, TCGETS, &settings));
    settings.c_lflag &= ~(ICANON | ECHO);
    SHOW(ioctl(terminal, TCSETSF, &settings));
    SHOW(ioctl(terminal, TCGETS2, &speeds));
    show_bytes("settings", &speeds, sizeof speeds);

    struct winsize size = {0};
    SHOW(ioctl(master, TIOCSWINSZ, &(struct winsize){24, 80, 3, 4}));
    SHOW(ioctl(terminal, TIOCGWINSZ, &size));
    show_bytes("size", &size, sizeof size);
    MUST(write(master, "abc", 3));
    wait_for(terminal, POLLIN);
    NUMBER(terminal, FIONREAD);
    SHOW(ioctl(terminal, TCFLSH, (long)TCIFLUSH));
    NUMBER(terminal, FIONREAD);
    SHOW(ioctl(terminal, TCSBRK, 1L));
    SHOW(ioctl(terminal, TCXONC, (long)TCOON));
    SHOW(ioctl(terminal, TIOCEXCL));
    NUMBER(terminal, TIOCGEXCL);
    SHOW(ioctl(master, TIOCPKT, &(int){1}));
    NUMBER(master, TIOCGPKT);
    NUMBER(terminal, TIOCGETD);
    NUMBER(terminal, TIOCGSID);
    NUMBER(master, TIOCGPGRP);
    NUMBER(terminal, TIOCMGET);
}

static void files(void) {
    int file = (int)MUST(open("file", O_CREAT | O_RDWR, 0600));
    int copy = (int)MUST(open("copy", O_CREAT | O_RDWR, 0600));
    MUST(unlink("file"));
    SHOW(ioctl(file, FIOCLEX));
    SHOW(fcntl(file, F_GETFD));
    SHOW(ioctl(file, FIONCLEX));
    SHOW(ioctl(file, FIONBIO, &(int){1}));
    SHOW(ioctl(file, FIOASYNC, &(int){0}));
    SHOW(fcntl(file, F_GETFL) & O_NONBLOCK);
    NUMBER(file, FIGETBSZ);
    NUMBER(file, FIOQSIZE);
    NUMBER(file, BLKGETSIZE64);
    int flags = 0;
    SHOW(ioctl(file, FS_IOC_GETFLAGS, &flags));
    SHOW(ioctl(file, FS_IOC_SETFLAGS, &(int){flags | FS_NODUMP_FL}));
    NUMBER(file, FS_IOC_GETFLAGS);
    struct fsxattr attributes = {0};
    SHOW(ioctl(file, FS_IOC_FSGETXATTR, &attributes));
    SHOW(attributes.fsx_xflags);
    SHOW(ioctl(file, FS_IOC_FSSETXATTR, &attributes));

    MUST(pwrite(file, "a", 1, 0));
    MUST(pwrite(file, "b", 1, 1LL << 32));
    for (unsigned room = 0; room < 4; room++) {
        struct fiemap *map = calloc(1, sizeof *map + 3 * sizeof(struct fiemap_extent));
        *map = (struct fiemap){.fm_length = ~0ULL, .fm_flags = FIEMAP_FLAG_SYNC};
        map->fm_extent_count = room;
        SHOW(ioctl(file, FS_IOC_FIEMAP, map));
        SHOW(map->fm_mapped_extents);
        for (int i = 0; i < 3; i++)
            printf("%llx %x\n", map->fm_extents[i].fe_logical, map->fm_extents[i].fe_flags);
        free(map);
    }
    SHOW(ioctl(copy, FICLONERANGE, &(struct file_clone_range){.src_fd = file}));
    SHOW(ioctl(copy, FICLONE, file));
}

static void sockets(void) {
    struct endpoint end = on_loopback(AF_INET, SOCK_DGRAM);
    struct timeval arrival = {0};
    SHOW(ioctl(end.fd, SIOCGSTAMP_OLD, &arrival));
    MUST(sendto(end.fd, "abc", 3, 0, &end.any, end.size));
    wait_for(end.fd, POLLIN);
    NUMBER(end.fd, SIOCINQ);
    NUMBER(end.fd, SIOCOUTQ);
    MUST(recv(end.fd, NULL, 0, 0));
    long long precise[2] = {0};
    SHOW(ioctl(end.fd, SIOCGSTAMP_OLD, &arrival));
    SHOW(ioctl(end.fd, SIOCGSTAMPNS_NEW, precise));
    SHOW(labs(arrival.tv_sec - time(NULL)) < 3600 && precise[1] / 1000 == arrival.tv_usec);
    int owner = 0;
    SHOW(ioctl(end.fd, FIOSETOWN, &(int){getpid()}));
    SHOW(ioctl(end.fd, SIOCGPGRP, &owner) == 0 && owner == getpid());
}

static void show_interface(const char *label, int fd, unsigned long request, size_t size) {
    struct ifreq interface;
    memset(&interface, (int)sizeof(long), sizeof interface); // differs, as if uninitialised
    strcpy(interface.ifr_name, "lo");
    show(label, ioctl(fd, request, &interface));
    show_bytes(interface.ifr_name, &interface.ifr_ifru, size);
}

#define INTERFACE(request, size) show_interface(#request, fd, request, size)

static void interfaces(void) {
    int fd = (int)MUST(socket(AF_INET, SOCK_DGRAM, 0));
    INTERFACE(SIOCGIFINDEX, sizeof(int));
    INTERFACE(SIOCGIFMTU, sizeof(int));
    INTERFACE(SIOCGIFFLAGS, sizeof(short));
    INTERFACE(SIOCGIFADDR, sizeof(struct sockaddr));
    INTERFACE(SIOCGIFNETMASK, sizeof(struct sockaddr));
    INTERFACE(SIOCGIFHWADDR, 8);
    puts(if_indextoname(if_nametoindex("lo"), (char[IF_NAMESIZE]){0}));
    SHOW(ioctl(-1, SIOCSIFMTU, &(struct ifreq){.ifr_name = "none"}));

    struct ifconf list = {0};
    SHOW(ioctl(fd, SIOCGIFCONF, &list));
    SHOW(list.ifc_len > 0 && list.ifc_len % sizeof(struct ifreq) == 0);
    struct ifreq first;
    list = (struct ifconf){.ifc_len = sizeof first, .ifc_req = &first};
    SHOW(ioctl(fd, SIOCGIFCONF, &list));
    SHOW(list.ifc_len == sizeof first);
    show_bytes(first.ifr_name, &first.ifr_addr, sizeof first.ifr_addr);
}

int main(void) {
    terminals();
    files();
    sockets();
    interfaces();
}
