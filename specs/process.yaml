# A process's identity, limits and end.
version: 1

headers: [linux/resource.h]

enums:
  resource:
    names: [RLIMIT_CPU, RLIMIT_FSIZE, RLIMIT_DATA, RLIMIT_STACK, RLIMIT_CORE, RLIMIT_RSS,
            RLIMIT_NPROC, RLIMIT_NOFILE, RLIMIT_MEMLOCK, RLIMIT_AS, RLIMIT_LOCKS,
            RLIMIT_SIGPENDING, RLIMIT_MSGQUEUE, RLIMIT_NICE, RLIMIT_RTPRIO, RLIMIT_RTTIME]
  usage-scope:
    type: i32
    names: [RUSAGE_SELF, RUSAGE_CHILDREN, RUSAGE_THREAD]

structs:
  resource-limit:
    native: rlimit64
    fields: {rlim_cur: limit, rlim_max: limit}
    forms:
      rlimit: {}
  resource-usage:
    native: rusage
    fields: {ru_utime.tv_sec: i64, ru_utime.tv_usec: i64, ru_stime.tv_sec: i64,
             ru_stime.tv_usec: i64, ru_maxrss: i64, ru_ixrss: i64, ru_idrss: i64, ru_isrss: i64,
             ru_minflt: i64, ru_majflt: i64, ru_nswap: i64, ru_inblock: i64, ru_oublock: i64,
             ru_msgsnd: i64, ru_msgrcv: i64, ru_nsignals: i64, ru_nvcsw: i64, ru_nivcsw: i64}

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
    tier: high
    run: all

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

  getuid:
    doc: Read the real user id.
    returns: uid
    effects: [inspects]
    tier: moderate
    run: leader
    forms:
      getuid: &short-id {abis: [16-bit-ids], as: {result: u16}}
      getuid32: {}

  geteuid:
    doc: Read the effective user id.
    returns: uid
    effects: [inspects]
    tier: moderate
    run: leader
    forms:
      geteuid: *short-id
      geteuid32: {}

  getgid:
    doc: Read the real group id.
    returns: uid
    effects: [inspects]
    tier: moderate
    run: leader
    forms:
      getgid: *short-id
      getgid32: {}

  getegid:
    doc: Read the effective group id.
    returns: uid
    effects: [inspects]
    tier: moderate
    run: leader
    forms:
      getegid: *short-id
      getegid32: {}

  getgroups:
    doc: Read the supplementary group ids.
    args:
      size: {capacity: groups, type: i32}
      groups: {out: uid, length: result}
    returns: size
    effects: [inspects]
    tier: moderate
    run: leader
    forms:
      getgroups: {abis: [16-bit-ids], as: {groups: u16}}
      getgroups32: {}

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
      - when: {pid: {not: [0, self]}}
        run: refuse
        errno: EPERM
        why: The other process could be a monitor or another variant.
      - when: {new: {is: 0}}
        effects: [inspects]
        tier: moderate
        run: leader
        why: Reading a limit changes nothing.
    forms:
      ugetrlimit: &get-limit {args: [resource, old], implies: {pid: 0, new: 0}, as: {old: rlimit}}
      getrlimit: {<<: *get-limit, abis: [64-bit]}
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
