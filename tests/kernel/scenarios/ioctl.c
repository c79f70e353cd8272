// Requests to files, and to a pseudo-terminal of the scenario's own.
#include <asm/ioctls.h>
#include <asm/termios.h>
#include <linux/fcntl.h>
#include <linux/fiemap.h>
#include <linux/fs.h>
#include <linux/signal.h>

#include "scenario.h"

SCENARIO(file_requests) {
    int fd = new_file("file");
    CALL(ioctl, fd, FIOCLEX);
    CALL(ioctl, fd, FIONCLEX);
    CALL(ioctl, fd, FIONBIO, IN(int, 1));
    CALL(ioctl, fd, FIOASYNC, IN(int, 0));
    CALL(ioctl, fd, FIONREAD, OUT(int));
    CALL(ioctl, fd, FIGETBSZ, OUT(int));
    CALL(ioctl, fd, FIOQSIZE, OUT(int64_t));
    CALL(ioctl, fd, FS_IOC_GETFSUUID, OUT(struct fsuuid2));
    CALL(ioctl, fd, FS_IOC_GETVERSION, OUT(int));
    int *flags = OUT(int);
    if (CALL(ioctl, fd, FS_IOC_GETFLAGS, flags) == 0)
        CALL(ioctl, fd, FS_IOC_SETFLAGS, IN(int, *flags));
    CALL(ioctl, fd, FS_IOC_FSGETXATTR, OUT(struct fsxattr));
    CALL(ioctl, fd, FS_IOC_FSSETXATTR, IN(struct fsxattr, 0));
    CALL(ioctl, new_file("clone"), FICLONERANGE, IN(struct file_clone_range, .src_fd = fd));

    struct fiemap *map = poisoned(sizeof *map + 3 * sizeof *map->fm_extents);
    *map = (struct fiemap){0, PAGE, 0, UNSET, .fm_extent_count = 3, UNSET};
    CALL(ioctl, fd, FS_IOC_FIEMAP, map);
}

#define SETTINGS(tag) IN(struct tag, .c_cflag = CS8 | B9600, .c_lflag = ECHO, .c_cc = {3, 4})

SCENARIO(terminal) {
    int master = SET_UP(open, "/dev/ptmx", O_RDWR | O_NOCTTY);
    CALL(ioctl, master, TIOCSPTLCK, IN(int, 0));
    CALL(ioctl, master, TIOCGPTLCK, OUT(int));
    CALL(ioctl, master, TIOCGPTN, OUT(int));
    CALL(ioctl, master, TIOCPKT, IN(int, 1));
    CALL(ioctl, master, TIOCGPKT, OUT(int));
    int fd = CALL(ioctl, master, TIOCGPTPEER, O_RDWR | O_NOCTTY);
    CALL(ioctl, fd, TCGETS, OUT(struct termios));
    CALL(ioctl, fd, TCGETS2, OUT(struct termios2));
    CALL(ioctl, fd, TCSETS, SETTINGS(termios));
    CALL(ioctl, fd, TCSETSW, SETTINGS(termios));
    CALL(ioctl, fd, TCSETSF, SETTINGS(termios));
    CALL(ioctl, fd, TCSETS2, SETTINGS(termios2));
    CALL(ioctl, fd, TCSETSW2, SETTINGS(termios2));
    CALL(ioctl, fd, TCSETSF2, SETTINGS(termios2));
    CALL(ioctl, fd, TIOCSWINSZ, IN(struct winsize, 1, 2, 3, 4));
    CALL(ioctl, fd, TIOCGWINSZ, OUT(struct winsize));
    CALL(ioctl, fd, TCSBRK, 1);
    CALL(ioctl, fd, TCXONC, TCOON);
    CALL(ioctl, fd, TCFLSH, TCIOFLUSH);
    CALL(ioctl, fd, TIOCEXCL);
    CALL(ioctl, fd, TIOCGEXCL, OUT(int));
    CALL(ioctl, fd, TIOCNXCL);
    CALL(ioctl, fd, TIOCSETD, IN(int, 0));
    CALL(ioctl, fd, TIOCGETD, OUT(int));
    CALL(ioctl, fd, TIOCGDEV, OUT(int));

    long self = SET_UP(setsid);
    // The end of the session hangs it up.
    SET_UP(rt_sigprocmask, SIG_BLOCK, &(uint64_t){1 << (SIGHUP - 1)}, NULL, sizeof(uint64_t));
    CALL(ioctl, fd, TIOCSCTTY, 0);
    CALL(ioctl, fd, TIOCSPGRP, IN(int, self));
    CALL(ioctl, fd, TIOCGPGRP, OUT(int));
    CALL(ioctl, fd, TIOCGSID, OUT(int));
    CALL(ioctl, fd, TIOCNOTTY);
}
