# Waiting on a word of memory. Where the kernel takes a word's address only as a key, it is an
# `address`.
version: 1

headers: [linux/futex.h, supplement/scheduling.h]

flags:
  futex-flags:
    names: [FUTEX_PRIVATE_FLAG, FUTEX_CLOCK_REALTIME]
  futex-word-flags:
    names: [FUTEX2_NUMA, FUTEX2_MPOL, FUTEX2_PRIVATE]
    fields: {FUTEX2_SIZE_MASK: [FUTEX2_SIZE_U8, FUTEX2_SIZE_U16, FUTEX2_SIZE_U32, FUTEX2_SIZE_U64]}

structs:
  futex-waiter:
    native: futex_waitv
    fields: {val: u64, uaddr: address, flags: futex-word-flags, __reserved: u32}

calls:
  futex:
    doc: Wait on a word of memory, or wake its waiters.
    args:
      operation: command
      flags: futex-flags
    returns: i32
    effects: [waits]
    tier: none
    run: local
    why: &own-locks Variants share no writable memory, and each libc takes its own locks.
    unknown: ENOSYS
    forms:
      futex_time64: &futex
        args: [word, operation]
        shares: {flags: {with: operation, bits: [FUTEX_PRIVATE_FLAG, FUTEX_CLOCK_REALTIME]}}
      futex: {<<: *futex, as: {timeout: __kernel_old_timespec}}
    commands:
      FUTEX_WAIT:
        doc: Wait if the word has a value.
        args: &wait {word: {in: u32}, expected: u32, timeout: {in: timespec}}
      FUTEX_WAIT_BITSET:
        doc: Wait as FUTEX_WAIT does, until a time, for wakers with some bits.
        args:
          <<: *wait
          other: &unread {type: ulong, ignored: This command does not use it.}
          bits: x32
      FUTEX_WAKE:
        doc: Wake waiters.
        args: {word: address, count: i32}
      FUTEX_WAKE_BITSET:
        doc: Wake waiters that have some bits.
        args: {word: address, count: i32, limit: *unread, other: *unread, bits: x32}
      FUTEX_REQUEUE:
        doc: Wake waiters, and move more of them to another word.
        args: {word: address, count: i32, limit: i32, other: address}
      FUTEX_CMP_REQUEUE:
        doc: Do as FUTEX_REQUEUE does if the word has a value.
        args: {word: {in: u32}, count: i32, limit: i32, other: address, expected: u32}
      FUTEX_WAKE_OP:
        doc: Wake waiters, change another word, and perhaps wake its waiters.
        args: {word: address, count: i32, limit: i32, other: {inout: u32}, change: x32}
      FUTEX_UNLOCK_WAKE_LIST64:
        doc: &unlock Clear the word and the robust list's pending entry, and wake waiters.
        args: &unlock-64 {word: {out: u32}, count: i32, limit: *unread, pending: {out: x64}}
      FUTEX_UNLOCK_WAKE_LIST32:
        doc: *unlock
        args: &unlock-32 {word: {out: u32}, count: i32, limit: *unread, pending: {out: x32}}
      FUTEX_UNLOCK_BITSET_LIST64: {doc: *unlock, args: {<<: *unlock-64, bits: x32}}
      FUTEX_UNLOCK_BITSET_LIST32: {doc: *unlock, args: {<<: *unlock-32, bits: x32}}
      FUTEX_LOCK_PI: &inheriting
        doc: Use a lock whose owner inherits the priority of its waiters.
        args: {word: {inout: u32}}
        tier: moderate
        run: refuse
        errno: ENOSYS
        why: The word holds its owner's thread id, and a follower knows only the leader's.
      FUTEX_LOCK_PI2: *inheriting
      FUTEX_TRYLOCK_PI: *inheriting
      FUTEX_UNLOCK_PI: *inheriting
      FUTEX_UNLOCK_PI_LIST64: *inheriting
      FUTEX_UNLOCK_PI_LIST32: *inheriting
      FUTEX_WAIT_REQUEUE_PI: *inheriting
      FUTEX_CMP_REQUEUE_PI: *inheriting

  futex_wait:
    doc: Wait if a word has a value.
    args:
      flags: futex-word-flags
      word:
        unpack: futex_word
        fields:
          value: {in: u32, inline: true}
          node: &node {inout: u32, inline: true, after: always, when: {flags: {any: [FUTEX2_NUMA]}}}
      expected: ulong
      bits: ulong
      timeout: {in: timespec}
      clock: &timeout-clock {type: clock, when: {timeout: {not: 0}}}
    returns: status
    effects: [waits]
    tier: none
    run: local
    why: *own-locks
    forms:
      futex_wait: {args: [word, expected, bits, flags, timeout, clock]}

  futex_wake:
    doc: Wake the waiters of a word.
    args:
      flags: futex-word-flags
      word:
        unpack: futex_word
        fields: {node: *node}
        unused: {value: Only its address counts.}
      bits: ulong
      count: i32
    returns: i32
    effects: [waits]
    tier: none
    run: local
    why: *own-locks
    forms:
      futex_wake: {args: [word, bits, count, flags]}

  futex_waitv:
    doc: Wait on several words, and return the index of the one that woke the thread.
    args:
      waiters: {in: futex-waiter, length: count, most: FUTEX_WAITV_MAX}
      count: u32
      flags: x32
      timeout: {in: timespec}
      clock: *timeout-clock
    returns: i32
    effects: [waits]
    tier: none
    run: local
    why: *own-locks

  futex_requeue:
    doc: Wake waiters of one word, and move more of them to another.
    args:
      words: {in: futex-waiter, length: 2}
      flags: x32
      count: i32
      limit: i32
    returns: i32
    effects: [waits]
    tier: none
    run: local
    why: *own-locks
