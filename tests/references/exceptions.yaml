# Where the specs rightly differ from a reference. An entry that excuses nothing fails its test.

numbers:
  - why: The headers keep the number of a call that was removed, or only ever reserved.
    names: [_sysctl, afs_syscall, bdflush, break, create_module, ftime, get_kernel_syms, getpmsg,
            gtty, idle, lock, mpx, nfsservctl, prof, profil, putpmsg, query_module, security, stty,
            tuxcall, ulimit, uselib, vserver]
  - why: Arm's headers have this second name for sync_file_range2.
    names: [arm_sync_file_range]
