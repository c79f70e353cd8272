# System V semaphores.
version: 1

headers: [linux/ipc.h, linux/sem.h]

flags:
  semaphore-flags:
    type: u16
    names: [IPC_NOWAIT, SEM_UNDO]

structs:
  semaphore-step:
    native: sembuf
    fields: {sem_num: u16, sem_op: i16, sem_flg: semaphore-flags}
  semaphore-status:
    native: semid64_ds
    fields:
      sem_perm.key: x32
      sem_perm.uid: uid
      sem_perm.gid: uid
      sem_perm.cuid: uid
      sem_perm.cgid: uid
      sem_perm.mode: mode
      sem_perm.seq: u16
      sem_otime: {type: i64, from: {low: sem_otime, high: sem_otime_high}}
      sem_ctime: {type: i64, from: {low: sem_ctime, high: sem_ctime_high}}
      sem_nsems: ulong
    unused: {"*__*": Padding and reserved space.}
  semaphore-settings:
    native: semid64_ds
    fields: {sem_perm.uid: uid, sem_perm.gid: uid, sem_perm.mode: mode}
    unused: {"*": IPC_SET ignores it.}
  semaphore-limits:
    native: seminfo
    fields:
      semmap: i32
      semmni: i32
      semmns: i32
      semmnu: i32
      semmsl: i32
      semopm: i32
      semume: i32
      semusz: i32
      semvmx: i32
      semaem: i32

calls:
  semget:
    doc: Find or create a set of semaphores.
    args:
      key: x32
      count: i32
      flags: ipc-flags
    returns: i32
    effects: [changes-system]
    tier: high
    run: leader
    forms:
      ipc.SEMGET: {}

  semtimedop:
    doc: Change some semaphores of a set at once, waiting until that is possible.
    args:
      set: i32
      steps: {in: semaphore-step, length: count}
      count: u32
      timeout: {in: timespec}
    returns: status
    effects: [waits, changes-system]
    tier: high
    run: leader
    forms:
      semtimedop: {as: &old-timeout {timeout: __kernel_old_timespec}}
      semtimedop_time64: {}
      semop: {implies: {timeout: 0}}
      ipc.SEMOP:
        args: [set, count, third, steps]
        unused: &third {third: The gateway has its pointer after it.}
        implies: {timeout: 0}
      ipc.SEMTIMEDOP:
        - {abis: [five-argument-ipc], args: [set, count, timeout, steps], as: *old-timeout}
        - {args: [set, count, third, steps, timeout], unused: *third, as: *old-timeout}

  semctl:
    doc: Inspect, change or remove a set of semaphores.
    args:
      set: i32
      number: i32
      command: command
    returns: i32
    effects: [inspects]
    tier: moderate
    run: leader
    unknown: EINVAL
    forms:
      semctl: {abis: [marked-ipc-commands], marked: IPC_64}
      ipc.SEMCTL: {args: [set, number, command, [rest]], marked: IPC_64}
    commands:
      IPC_STAT:
        doc: Read its status.
        args: &status {status: {out: semaphore-status}}
      SEM_STAT:
        doc: Read the status and the id of the set with an index.
        args: *status
      SEM_STAT_ANY:
        doc: Do as SEM_STAT does, without the permission to read.
        args: *status
      IPC_INFO:
        doc: Read the system's limits.
        args: &limits {limits: {out: semaphore-limits}}
      SEM_INFO:
        doc: Read the system's limits and usage.
        args: *limits
      GETVAL:
        doc: Read a semaphore.
      GETPID:
        doc: Find the process that last changed a semaphore.
        returns: pid
      GETNCNT:
        doc: Count those who wait for a semaphore to grow.
      GETZCNT:
        doc: Count those who wait for a semaphore to be zero.
      GETALL:
        doc: Read all of its semaphores.
        run: refuse
        errno: EINVAL
        why: Only the kernel knows how long the array is. GETVAL reads one at a time.
      SETVAL:
        <<: &change {effects: [changes-system], tier: high}
        doc: Set a semaphore.
        args: {value: leading-int}
      SETALL:
        <<: *change
        doc: Set all of its semaphores.
        run: refuse
        errno: EINVAL
        why: Only the kernel knows how long the array is. SETVAL sets one at a time.
      IPC_SET:
        <<: *change
        doc: Set its owner and permissions.
        args: {settings: {in: semaphore-settings}}
      IPC_RMID:
        <<: *change
        doc: Remove it.
