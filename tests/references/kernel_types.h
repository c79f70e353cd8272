// The type names in the kernel's syscall prototypes, reduced to their size and sign.
#define __user
#define asmlinkage

typedef unsigned short umode_t, old_uid_t, old_gid_t;
typedef int __s32, pid_t, clockid_t, timer_t, mqd_t, key_t, key_serial_t, rwf_t, old_time32_t;
typedef unsigned int uint, u32, __u32, uint32_t, uid_t, gid_t, qid_t;
typedef long off_t, __kernel_old_time_t;
typedef unsigned long size_t, uintptr_t, aio_context_t, old_sigset_t;
typedef long long loff_t;
typedef unsigned long long u64;

typedef struct fd_set fd_set;
typedef struct siginfo siginfo_t;
typedef struct sigset sigset_t;
typedef struct __user_cap_header_struct *cap_user_header_t;
typedef struct __user_cap_data_struct *cap_user_data_t;
typedef void (*__sighandler_t)(int);
