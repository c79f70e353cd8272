// What the calls on files, mounts and quotas use but the kernel's UAPI headers leave out.
#include <linux/dqblk_xfs.h>
#include <linux/quota.h>
#include <linux/types.h>

#define UTIME_NOW  ((1 << 30) - 1)
#define UTIME_OMIT ((1 << 30) - 2)

// A struct utimbuf is two of these, just as its successors take two times.
struct utimbuf_half {
    __kernel_old_time_t tv_sec;
};

#define MAX_HANDLE_SZ 128

struct file_handle {
    __u32 handle_bytes;
    int handle_type;
    unsigned char f_handle[];
};

struct ustat {
    __kernel_daddr_t f_tfree;
    unsigned long f_tinode;
    char f_fname[6];
    char f_fpack[6];
};

// The same where the kernel has CONFIG_ARCH_32BIT_USTAT_F_TINODE.
struct narrow_ustat {
    __kernel_daddr_t f_tfree;
    unsigned int f_tinode;
    char f_fname[6];
    char f_fpack[6];
};

// The options of sysfs, which the kernel only numbers.
#define SYSFS_INDEX 1
#define SYSFS_NAME  2
#define SYSFS_COUNT 3

#define MNT_FORCE       1
#define MNT_DETACH      2
#define MNT_EXPIRE      4
#define UMOUNT_NOFOLLOW 8

#define SWAP_FLAG_PREFER        0x8000
#define SWAP_FLAG_DISCARD       0x10000
#define SWAP_FLAG_DISCARD_ONCE  0x20000
#define SWAP_FLAG_DISCARD_PAGES 0x40000

// The commands of quotactl as they lie in its argument, above the type of quota.
#define QCMD_SYNC          QCMD((__u32)Q_SYNC, 0)
#define QCMD_QUOTAON       QCMD((__u32)Q_QUOTAON, 0)
#define QCMD_QUOTAOFF      QCMD((__u32)Q_QUOTAOFF, 0)
#define QCMD_GETFMT        QCMD((__u32)Q_GETFMT, 0)
#define QCMD_GETINFO       QCMD((__u32)Q_GETINFO, 0)
#define QCMD_SETINFO       QCMD((__u32)Q_SETINFO, 0)
#define QCMD_GETQUOTA      QCMD((__u32)Q_GETQUOTA, 0)
#define QCMD_SETQUOTA      QCMD((__u32)Q_SETQUOTA, 0)
#define QCMD_GETNEXTQUOTA  QCMD((__u32)Q_GETNEXTQUOTA, 0)
#define QCMD_XQUOTAON      QCMD((__u32)Q_XQUOTAON, 0)
#define QCMD_XQUOTAOFF     QCMD((__u32)Q_XQUOTAOFF, 0)
#define QCMD_XGETQUOTA     QCMD((__u32)Q_XGETQUOTA, 0)
#define QCMD_XSETQLIM      QCMD((__u32)Q_XSETQLIM, 0)
#define QCMD_XGETQSTAT     QCMD((__u32)Q_XGETQSTAT, 0)
#define QCMD_XQUOTARM      QCMD((__u32)Q_XQUOTARM, 0)
#define QCMD_XQUOTASYNC    QCMD((__u32)Q_XQUOTASYNC, 0)
#define QCMD_XGETQSTATV    QCMD((__u32)Q_XGETQSTATV, 0)
#define QCMD_XGETNEXTQUOTA QCMD((__u32)Q_XGETNEXTQUOTA, 0)
