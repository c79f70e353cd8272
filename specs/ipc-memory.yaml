# System V shared memory.
version: 1

headers: [linux/ipc.h, linux/shm.h]

flags:
  segment-flags:  # the low nine bits are permissions
    names: [IPC_CREAT, IPC_EXCL, SHM_HUGETLB, SHM_NORESERVE]
  attach-flags:
    names: [SHM_RDONLY, SHM_RND, SHM_REMAP, SHM_EXEC]

structs:
  segment-status:
    native: shmid64_ds
    fields:
      shm_perm.key: x32
      shm_perm.uid: uid
      shm_perm.gid: uid
      shm_perm.cuid: uid
      shm_perm.cgid: uid
      shm_perm.mode: mode
      shm_perm.seq: u16
      shm_segsz: size
      shm_atime: {type: i64, from: {low: shm_atime, high: shm_atime_high}}
      shm_dtime: {type: i64, from: {low: shm_dtime, high: shm_dtime_high}}
      shm_ctime: {type: i64, from: {low: shm_ctime, high: shm_ctime_high}}
      shm_cpid: pid
      shm_lpid: pid
      shm_nattch: ulong
    unused: {"*__*": Padding and reserved space.}
  segment-settings:
    native: shmid64_ds
    fields: {shm_perm.uid: uid, shm_perm.gid: uid, shm_perm.mode: mode}
    unused: {"*": IPC_SET ignores it.}
  segment-limits:
    native: shminfo64
    fields: {shmmax: limit, shmmin: ulong, shmmni: ulong, shmseg: ulong, shmall: limit}
    unused: {__unused*: Reserved space.}
  segment-usage:
    native: shm_info
    fields:
      used_ids: i32
      shm_tot: ulong
      shm_rss: ulong
      shm_swp: ulong
      swap_attempts: ulong
      swap_successes: ulong

calls:
  shmget:
    doc: Find or create a segment.
    args:
      key: x32
      size: size
      flags: segment-flags
    returns: i32
    effects: [changes-system]
    tier: high
    run: leader
    forms:
      ipc.SHMGET: {}

  shmat:
    doc: Map a segment.
    args:
      segment: i32
      address: address
      flags: attach-flags
    returns: address
    effects: [changes-memory, reads, executes-code]
    tier: high
    run: all
    hook: attachment
    why: A segment exists only on the leader's machine.
    cases:
      - when: {flags: {none: [SHM_RDONLY]}}
        run: refuse
        errno: EACCES
        why: What a variant stores there would reach other processes without being compared.
      - when: {flags: {none: [SHM_EXEC]}}
        effects: [changes-memory, reads]
        why: The segment is mapped as data.
    forms:
      ipc.SHMAT: {args: [segment, flags, result, address]}

  shmdt:
    doc: Unmap a segment.
    args:
      address: address
    returns: status
    effects: [changes-memory, changes-system]
    tier: high
    run: all
    forms:
      ipc.SHMDT:
        args: [first, second, third, address]
        unused:
          first: &skipped The gateway has its pointer after it.
          second: *skipped
          third: *skipped

  shmctl:
    doc: Inspect, change or remove a segment.
    args:
      segment: i32
      command: command
    returns: i32
    effects: [inspects]
    tier: moderate
    run: leader
    unknown: EINVAL
    forms:
      shmctl: {abis: [marked-ipc-commands], marked: IPC_64}
      ipc.SHMCTL: {args: [segment, command, third], unused: {third: *skipped}, marked: IPC_64}
    commands:
      IPC_STAT:
        doc: Read its status.
        args: &status {status: {out: segment-status}}
      SHM_STAT:
        doc: Read the status and the id of the segment with an index.
        args: *status
      SHM_STAT_ANY:
        doc: Do as SHM_STAT does, without the permission to read.
        args: *status
      IPC_INFO:
        doc: Read the system's limits.
        args: {limits: {out: segment-limits}}
      SHM_INFO:
        doc: Read the system's usage.
        args: {usage: {out: segment-usage}}
      IPC_SET:
        <<: &change {effects: [changes-system], tier: high}
        doc: Set its owner and permissions.
        args: {settings: {in: segment-settings}}
      IPC_RMID:
        <<: *change
        doc: Remove it once nobody maps it.
      SHM_LOCK:
        <<: *change
        doc: Keep it out of swap.
      SHM_UNLOCK:
        <<: *change
        doc: Let it be swapped again.
