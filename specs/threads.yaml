# What a libc sets up for its thread. The data is one ABI's own, and stays inside the variant.
version: 1

headers: [asm/ldt.h, linux/membarrier.h]

enums:
  barrier:
    type: i32
    names: [MEMBARRIER_CMD_QUERY, MEMBARRIER_CMD_GLOBAL, MEMBARRIER_CMD_GLOBAL_EXPEDITED,
            MEMBARRIER_CMD_REGISTER_GLOBAL_EXPEDITED, MEMBARRIER_CMD_PRIVATE_EXPEDITED,
            MEMBARRIER_CMD_REGISTER_PRIVATE_EXPEDITED, MEMBARRIER_CMD_PRIVATE_EXPEDITED_SYNC_CORE,
            MEMBARRIER_CMD_REGISTER_PRIVATE_EXPEDITED_SYNC_CORE,
            MEMBARRIER_CMD_PRIVATE_EXPEDITED_RSEQ, MEMBARRIER_CMD_REGISTER_PRIVATE_EXPEDITED_RSEQ,
            MEMBARRIER_CMD_GET_REGISTRATIONS]

flags:
  barrier-flags:
    names: [MEMBARRIER_CMD_FLAG_CPU]

structs:
  segment-descriptor:
    native: user_desc
    fields:
      entry_number: i32
      base_addr: address
      limit: u32
      attributes: {type: x8, from: seg_32bit}  # the byte that holds all the bit-fields

calls:
  set_tls:
    doc: Set the thread pointer.
    args:
      pointer: address
    returns: status
    effects: [changes-memory]
    tier: none
    run: local
    why: &own-thread Each ABI sets up its threads in its own way.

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

  get_tls:
    doc: Return the thread pointer.
    returns: address
    effects: [inspects]
    tier: none
    run: local
    why: *own-thread

  set_thread_area:
    doc: Point a segment at the thread's local storage.
    args:
      segment: {inout: segment-descriptor}
    returns: status
    effects: [changes-memory]
    tier: none
    run: local
    why: *own-thread

  get_thread_area:
    doc: Read where a segment points.
    args:
      segment: {inout: segment-descriptor}
    returns: status
    effects: [inspects]
    tier: none
    run: local
    why: *own-thread

  get_robust_list:
    doc: Read where a thread keeps its list of locks.
    args:
      pid: pid
      head: {out: address}
      size: {out: size}
    returns: status
    effects: [inspects]
    tier: moderate
    run: refuse
    errno: EPERM
    why: An address in another process may not fit every variant, and gives its layout away.
    cases:
      - when: {pid: {is: [0, self]}}
        tier: none
        run: local
        why: *own-thread

  map_shadow_stack:
    doc: Map a stack for return addresses.
    args:
      address: address
      length: size
      flags: x32
    returns: address
    effects: [changes-memory]
    tier: none
    run: local
    why: *own-thread

  membarrier:
    doc: Make other threads order their accesses to memory.
    args:
      barrier: barrier
      flags: barrier-flags
      cpu: {type: i32, when: {flags: {any: [MEMBARRIER_CMD_FLAG_CPU]}}}
    returns: i32
    effects: [waits]
    tier: none
    run: local
    why: &only-timing It changes nothing but timing.

  sched_yield:
    doc: Let another thread run.
    returns: status
    effects: [waits]
    tier: none
    run: local
    why: *only-timing

  rseq_slice_yield:
    doc: Give back the rest of an extended time slice.
    returns: i32
    effects: [waits]
    tier: none
    run: local
    why: *only-timing
