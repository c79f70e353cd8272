# A process's identity, limits and end.
version: 1

headers: [linux/kcmp.h, linux/personality.h, linux/pidfd.h, linux/resource.h, linux/times.h,
          supplement/legacy-process.h]

enums:
  resource:
    names: [RLIMIT_CPU, RLIMIT_FSIZE, RLIMIT_DATA, RLIMIT_STACK, RLIMIT_CORE, RLIMIT_RSS,
            RLIMIT_NPROC, RLIMIT_NOFILE, RLIMIT_MEMLOCK, RLIMIT_AS, RLIMIT_LOCKS, RLIMIT_SIGPENDING,
            RLIMIT_MSGQUEUE, RLIMIT_NICE, RLIMIT_RTPRIO, RLIMIT_RTTIME]
  usage-scope:
    type: i32
    names: [RUSAGE_SELF, RUSAGE_CHILDREN, RUSAGE_THREAD]

flags:
  pidfd-flags:
    names: [PIDFD_NONBLOCK, PIDFD_THREAD]
  namespace-flags:
    names: [CLONE_NEWNS, CLONE_NEWCGROUP, CLONE_NEWUTS, CLONE_NEWIPC, CLONE_NEWUSER, CLONE_NEWPID,
            CLONE_NEWNET, CLONE_NEWTIME]
  unshare-flags:
    type: ulong
    names: [CLONE_VM, CLONE_FS, CLONE_FILES, CLONE_SIGHAND, CLONE_THREAD, CLONE_SYSVSEM,
            CLONE_NEWNS, CLONE_NEWCGROUP, CLONE_NEWUTS, CLONE_NEWIPC, CLONE_NEWUSER, CLONE_NEWPID,
            CLONE_NEWNET, CLONE_NEWTIME, UNSHARE_EMPTY_MNTNS]

structs:
  process-times:
    native: tms
    fields: {tms_utime: ticks, tms_stime: ticks, tms_cutime: ticks, tms_cstime: ticks}
  epoll-slot:
    native: kcmp_epoll_slot
    fields: {efd: i32, tfd: i32, toff: u32}
  resource-limit:
    native: rlimit64
    fields: {rlim_cur: limit, rlim_max: limit}
    forms:
      rlimit: {}
      old_rlimit:
        fields: {rlim_cur: {from: rlim_cur, bits: 31}, rlim_max: {from: rlim_max, bits: 31}}
  resource-usage:
    native: rusage
    fields:
      ru_utime.tv_sec: i64
      ru_utime.tv_usec: i64
      ru_stime.tv_sec: i64
      ru_stime.tv_usec: i64
      ru_maxrss: i64
      ru_ixrss: i64
      ru_idrss: i64
      ru_isrss: i64
      ru_minflt: i64
      ru_majflt: i64
      ru_nswap: i64
      ru_inblock: i64
      ru_oublock: i64
      ru_msgsnd: i64
      ru_msgrcv: i64
      ru_nsignals: i64
      ru_nvcsw: i64
      ru_nivcsw: i64

calls:
  exit_group:
    doc: End the process.
    args:
      status: i32
    returns: never
    effects: [changes-process]
    tier: high
    run: all

  exit:
    doc: End the thread.
    args:
      status: i32
    returns: never
    effects: [changes-process]
    tier: none
    run: all
    why: >-
      musl holds a lock across it, which each variant's threads take in their own order, so nothing
      may wait for it. The status of a process with one thread is compared once it has ended.

  getpid:
    doc: Read the process id.
    returns: pid
    effects: [inspects]
    tier: moderate
    run: leader

  getppid:
    doc: Read the parent's process id.
    returns: pid
    effects: [inspects]
    tier: moderate
    run: leader

  gettid:
    doc: Read the thread id.
    returns: pid
    effects: [inspects]
    tier: moderate
    run: leader

  getpgid:
    doc: Read a process's group.
    args:
      pid: pid
    returns: pid
    effects: [inspects]
    tier: moderate
    run: leader
    forms:
      getpgrp: {implies: {pid: 0}}

  getsid:
    doc: Read a process's session.
    args:
      pid: pid
    returns: pid
    effects: [inspects]
    tier: moderate
    run: leader

  # Groups and sessions direct signals and terminals, which count only in the leader.
  setpgid:
    doc: Move a process to a group.
    args:
      pid: pid
      group: i32  # no pid: a process may return to the monitor's group, where it started
    returns: status
    effects: [changes-process]
    tier: high
    run: leader

  setsid:
    doc: Start a session without a terminal.
    returns: pid
    effects: [changes-process]
    tier: high
    run: leader

  prlimit64:
    doc: Read or set a resource limit.
    args:
      pid: pid
      resource: resource
      new: {in: resource-limit}
      old: {out: resource-limit}
    returns: status
    effects: [changes-process]
    tier: high
    run: all
    cases:
      - when: {new: {is: 0}}
        effects: [inspects]
        tier: moderate
        run: leader
        why: Reading a limit changes nothing.
      - when: {pid: {not: [0, self]}}
        run: leader
        why: Only the leader deals with other processes.
      - when: {resource: {is: RLIMIT_CORE}}
        run: leader
        why: Only the leader dumps core.
    forms:
      ugetrlimit: &get-limit {args: [resource, old], implies: {pid: 0, new: 0}, as: {old: rlimit}}
      getrlimit:
        - {<<: *get-limit, abis: [64-bit]}
        - {<<: *get-limit, as: {old: old_rlimit}}
      setrlimit: {args: [resource, new], implies: {pid: 0, old: 0}, as: {new: rlimit}}

  getrusage:
    doc: Read how much time and memory was used.
    args:
      scope: usage-scope
      usage: {out: resource-usage}
    returns: status
    effects: [inspects]
    tier: moderate
    run: leader

  times:
    doc: Read the processor time that was used, and return the ticks since some fixed moment.
    args:
      used: {out: process-times}
    returns: ticks
    effects: [reads-clock]
    tier: moderate
    run: leader

  personality:
    doc: Set the quirks that the kernel shows the process, and return those before.
    args:
      persona: x32
    returns: x32
    effects: [changes-process]
    tier: high
    run: all
    cases:
      - when: {persona: {is: 0xffffffff}}
        effects: [inspects]
        tier: moderate
        run: leader
        why: This value only asks.
      - when: {persona: {any: [READ_IMPLIES_EXEC, MMAP_PAGE_ZERO]}}
        run: refuse
        errno: EPERM
        why: Memory would become executable without a lock-step call.
      - when: {persona: {any: [ADDR_NO_RANDOMIZE, ADDR_COMPAT_LAYOUT]}}
        run: refuse
        errno: EPERM
        why: Variants rely on addresses that cannot be foreseen.

  unshare:
    doc: Stop sharing some state with other processes, or enter new namespaces.
    args:
      flags: unshare-flags
    returns: status
    effects: [changes-process, changes-credentials]
    tier: high
    run: all
    ends-proxy: clock  # A time namespace has clocks of its own.

  setns:
    doc: Enter a namespace, or those of another process.
    args:
      fd: fd
      kinds: namespace-flags
    returns: status
    effects: [changes-process, changes-credentials]
    tier: high
    run: leader
    ends-proxy: clock  # A time namespace has clocks of its own.

  pidfd_open:
    doc: Create a descriptor that stands for a process.
    args:
      pid: pid
      flags: pidfd-flags
    returns: new-fd
    effects: [opens]
    tier: moderate
    run: leader

  process_mrelease:
    doc: Free the memory of a process that is being killed.
    args:
      pidfd: fd
      flags: x32
    returns: status
    effects: [changes-process]
    tier: high
    run: leader

  kcmp:
    doc: Tell whether two processes share something, or else how the two things are ordered.
    args:
      first: pid
      second: pid
      kind: command
    returns: i32
    effects: [inspects]
    tier: moderate
    run: leader
    unknown: EINVAL
    commands:
      KCMP_FILE:
        doc: Compare the open files behind a descriptor of each.
        args: {first_fd: fd, second_fd: fd}
      KCMP_VM: {doc: Compare their address spaces.}
      KCMP_FILES: {doc: Compare their descriptor tables.}
      KCMP_FS: {doc: "Compare their root, working folder and umask."}
      KCMP_SIGHAND: {doc: Compare their signal handlers.}
      KCMP_IO: {doc: Compare their I/O contexts.}
      KCMP_SYSVSEM: {doc: Compare their lists of semaphore operations to undo.}
      KCMP_EPOLL_TFD:
        doc: Compare an open file of the first with one that an epoll set of the second watches.
        args: {first_fd: fd, slot: {in: epoll-slot}}
