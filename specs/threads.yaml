# What a libc sets up for its thread. The data is one ABI's own, and stays inside the variant.
version: 1

headers: [asm/prctl.h, linux/futex.h]

enums:
  thread-state:
    names: [ARCH_SET_FS, ARCH_GET_FS, ARCH_SET_GS, ARCH_GET_GS]

calls:
  arch_prctl:
    doc: Set or read processor state of the thread, such as its thread pointer.
    args:
      operation: thread-state
      address: address
    returns: status
    effects: [changes-memory]
    tier: high
    run: refuse
    errno: EINVAL
    why: Other operations map a vDSO or change how instructions behave.
    cases:
      - when: {operation: {is: [ARCH_SET_FS, ARCH_GET_FS, ARCH_SET_GS, ARCH_GET_GS]}}
        tier: none
        run: local
        why: &own-thread Each ABI sets up its threads in its own way.

  set_thread_area:
    doc: Point a segment at the thread's local storage.
    args:
      segment: address
    returns: status
    effects: [changes-memory]
    tier: none
    run: local
    why: *own-thread

  set_tls:
    doc: Set the thread pointer.
    args:
      pointer: address
    returns: status
    effects: [changes-memory]
    tier: none
    run: local
    why: *own-thread

  set_tid_address:
    doc: Name the word that the kernel clears when the thread ends.
    args:
      word: address
    returns: pid
    effects: [changes-memory]
    tier: none
    run: local
    why: *own-thread

  set_robust_list:
    doc: Name the list of locks that the kernel releases when the thread ends.
    args:
      head: address
      size: size
    returns: status
    effects: [changes-memory]
    tier: none
    run: local
    why: *own-thread

  rseq:
    doc: Register the thread's restartable sequences.
    args:
      area: address
      size: u32
      flags: x32
      signature: x32
    returns: status
    effects: [changes-memory]
    tier: none
    run: local
    why: *own-thread

  futex:
    doc: Wait on a word of memory, or wake its waiters.
    args:
      word: address
      operation: command
    returns: i32
    effects: [waits]
    tier: none
    run: local
    why: A private futex involves one process, whose libc takes its own locks.
    unknown: ENOSYS
    forms:
      futex_time64: {}
    commands:
      FUTEX_WAKE_PRIVATE:
        doc: Wake threads of this process.
        args: {count: i32}

  sched_yield:
    doc: Let another thread run.
    returns: status
    effects: [waits]
    tier: none
    run: local
    why: It changes nothing but timing.
