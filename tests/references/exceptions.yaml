# Where the specs rightly differ from a reference. An entry that excuses nothing fails its test.
# Names are as the failing test prints them, and may hold wildcards.

numbers:
  - why: The headers keep the number of a call that was removed, or only ever reserved.
    names: [_sysctl, afs_syscall, bdflush, break, create_module, ftime, get_kernel_syms, getpmsg,
            gtty, idle, lock, mpx, nfsservctl, prof, profil, putpmsg, query_module, security, stty,
            tuxcall, ulimit, uselib, vserver]
  - why: Arm's headers have this second name for sync_file_range2.
    names: [arm_sync_file_range]

without-prototype:
  - why: They are newer than the packaged kernel source.
    names: [file_getattr, file_setattr, getxattrat, listns, listxattrat, open_tree_attr,
            removexattrat, rseq_slice_yield, setxattrat, uprobe]
  - why: Arm's trap handler serves them itself, outside the syscall table.
    names: [breakpoint, cacheflush, get_tls, set_tls, usr26, usr32]

# The number of words, by form.
counts: []

# The size, half and sign of an integer, by FORM:ARGUMENT.
widths:
  - why: The kernel declares an unsigned long, and passes it on as an unsigned int.
    names: ["mmap:fd", "readv:fd", "writev:fd", "preadv*:fd", "pwritev*:fd", "readv:count",
            "writev:count", "preadv*:count", "pwritev*:count"]
  - why: The kernel declares a long, and passes it on as a pid_t.
    names: ["ptrace:pid"]
  - why: The kernel declares an int, and keeps only its nine permission bits.
    names: ["umask:mask"]
  - why: The kernel declares an unsigned long, and keeps its low 32 bits.
    names: ["clone:exit_signal"]

# Pointers that are not followed, and the direction and size of those that are, by FORM:ARGUMENT.
pointers:
  - why: These commands take a number in the timeout's word, or do not use the word at all.
    names: ["futex*:limit", "futex*_BITSET:other"]
  - why: The kernel only checks that it is null, or does not use it with this command.
    names: ["fsconfig.*:no_*", "syslog.SYSLOG_ACTION_CONSOLE_LEVEL:text"]
  - why: It is the start of a mapping, which the kernel does not read.
    names: ["shmdt:address", "ipc.SHMDT:address"]
  - why: It is the first field of a struct that another argument covers.
    names: ["statmount:written", "lsm_get_self_attr:module"]
  - why: The prototypes are read without CONFIG_ARCH_32BIT_USTAT_F_TINODE, which s390x selects.
    names: ["ustat:space"]
  - why: What these commands clear is a 64-bit pointer in the robust list.
    names: ["futex*_LIST64:pending"]
  - why: The kernel writes the set in units of 64 bits on every ABI.
    names: ["get_mempolicy:nodes"]
  - why: The kernel no longer follows it.
    names: ["getcpu:cache"]

# Constants, `struct TAG` and TAG.FIELD of abi-db/ that Debian's older kernel headers deny.
layouts:
  - why: Spare room that has since been handed to new fields.
    names: [statx.__spare3]
  - why: On s390x it has since taken in the padding that followed it.
    names: [statfs.f_spare, statfs64.f_spare]

# The same for specs/supplement.h and glibc.
supplement: []
