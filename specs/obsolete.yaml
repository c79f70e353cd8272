# Numbers that no current kernel serves, and calls that no current libc makes.
version: 1

calls:
  _sysctl: &removed
    doc: Read or set a kernel parameter; /proc/sys replaced it.
    returns: status
    effects: [inspects]
    tier: moderate
    run: refuse
    errno: ENOSYS
    why: The kernel has removed it.

  bdflush:
    <<: *removed
    doc: Tune the flushing of buffers.
    tier: moderate

  create_module:
    <<: *removed
    doc: Reserve memory for a module.
    tier: moderate

  epoll_ctl_old:
    <<: *removed
    doc: Change an epoll set, as a development kernel did.
    tier: moderate

  epoll_wait_old:
    <<: *removed
    doc: Wait on an epoll set, as a development kernel did.
    tier: moderate

  get_kernel_syms:
    <<: *removed
    doc: List the kernel's symbols.
    tier: moderate

  idle:
    <<: *removed
    doc: Become the idle process.
    tier: moderate

  lookup_dcookie:
    <<: *removed
    doc: Find the path behind a profiler's cookie.
    tier: moderate

  nfsservctl:
    <<: *removed
    doc: Control the NFS server.
    tier: moderate

  query_module:
    <<: *removed
    doc: Describe the modules.
    tier: moderate

  timerfd:
    <<: *removed
    doc: Create a timer descriptor; timerfd_create replaced it.
    tier: moderate

  afs_syscall: &reserved
    <<: *removed
    doc: Reserved for the Andrew file system.
    tier: moderate
    why: The kernel has never had it.

  break:
    <<: *reserved
    doc: Reserved for moving the end of the heap.
    tier: moderate

  ftime:
    <<: *reserved
    doc: Reserved for reading the time, as in Version 7 Unix.
    tier: moderate

  getpmsg:
    <<: *reserved
    doc: Reserved for receiving from STREAMS.
    tier: moderate

  gtty:
    <<: *reserved
    doc: Reserved for reading a terminal's modes.
    tier: moderate

  lock:
    <<: *reserved
    doc: Reserved for locking a process in memory.
    tier: moderate

  mpx:
    <<: *reserved
    doc: Reserved for multiplexed files.
    tier: moderate

  prof:
    <<: *reserved
    doc: Reserved for profiling.
    tier: moderate

  profil:
    <<: *reserved
    doc: Reserved for profiling.
    tier: moderate

  putpmsg:
    <<: *reserved
    doc: Reserved for sending to STREAMS.
    tier: moderate

  security:
    <<: *reserved
    doc: Reserved for security modules.
    tier: moderate

  stty:
    <<: *reserved
    doc: Reserved for setting a terminal's modes.
    tier: moderate

  tuxcall:
    <<: *reserved
    doc: Reserved for the TUX web server.
    tier: moderate

  ulimit:
    <<: *reserved
    doc: Reserved for resource limits.
    tier: moderate

  vserver:
    <<: *reserved
    doc: Reserved for Linux-VServer.
    tier: moderate

  uselib:
    doc: Map an a.out library.
    args:
      path: path
    returns: status
    effects: [executes-code]
    tier: high
    run: refuse
    errno: ENOSYS
    why: It maps code at a fixed address, for a format that the kernel has dropped.

  readdir:
    doc: Read one of a directory's entries.
    returns: size
    effects: [reads]
    tier: moderate
    run: refuse
    errno: ENOSYS
    why: Nothing bounds what the kernel writes. getdents replaced it in 1995.
