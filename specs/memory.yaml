# A variant's own address space. Each allocator lays it out differently, so these calls are
# local, except where they make code or reach a shared file.
version: 1

headers: [linux/mman.h]

enums:
  memory-advice:
    names: [MADV_NORMAL, MADV_RANDOM, MADV_SEQUENTIAL, MADV_WILLNEED, MADV_DONTNEED, MADV_FREE,
            MADV_REMOVE, MADV_DONTFORK, MADV_DOFORK, MADV_HUGEPAGE, MADV_NOHUGEPAGE, MADV_DONTDUMP,
            MADV_DODUMP, MADV_WIPEONFORK, MADV_KEEPONFORK, MADV_COLD, MADV_PAGEOUT,
            MADV_POPULATE_READ, MADV_POPULATE_WRITE, MADV_DONTNEED_LOCKED, MADV_COLLAPSE,
            MADV_GUARD_INSTALL, MADV_GUARD_REMOVE, MADV_MERGEABLE, MADV_UNMERGEABLE, MADV_HWPOISON,
            MADV_SOFT_OFFLINE]

flags:
  protection:
    type: ulong
    names: [PROT_READ, PROT_WRITE, PROT_EXEC, PROT_GROWSDOWN, PROT_GROWSUP]
  mapping-flags:
    type: ulong
    names: [MAP_FIXED, MAP_ANONYMOUS, MAP_GROWSDOWN, MAP_DENYWRITE, MAP_LOCKED, MAP_NORESERVE,
            MAP_POPULATE, MAP_NONBLOCK, MAP_STACK, MAP_HUGETLB, MAP_SYNC, MAP_FIXED_NOREPLACE]
    fields: {MAP_TYPE: [MAP_SHARED, MAP_PRIVATE, MAP_SHARED_VALIDATE, MAP_DROPPABLE]}
  remapping-flags:
    type: ulong
    names: [MREMAP_MAYMOVE, MREMAP_FIXED, MREMAP_DONTUNMAP]
  key-rights:
    type: ulong
    names: [PKEY_DISABLE_ACCESS, PKEY_DISABLE_WRITE]
  pinning-flags:
    names: [MLOCK_ONFAULT]
  pinning-scope:
    names: [MCL_CURRENT, MCL_FUTURE, MCL_ONFAULT]
  write-back-flags:
    names: [MS_ASYNC, MS_INVALIDATE, MS_SYNC]

calls:
  mmap:
    doc: Map memory or a file.
    args:
      address: address
      length: size
      protection: protection
      flags: mapping-flags
      fd: {type: fd, when: {flags: {none: [MAP_ANONYMOUS]}}}
      offset: offset
    returns: address
    effects: [changes-memory, reads, executes-code]
    tier: high
    run: all
    hook: mapping
    why: Only the leader holds a shared file, so the engine must map it for the others.
    cases:
      - when: {flags: {any: [MAP_ANONYMOUS]}, protection: {none: [PROT_EXEC]}}
        effects: [changes-memory]
        tier: none
        run: local
        why: Each allocator asks for memory in its own sizes.
      - when: {flags: {any: [MAP_ANONYMOUS]}}
        effects: [changes-memory, executes-code]
        hook: none
        why: It creates memory that can hold code.
      - when: {fd: {is: private}, protection: {none: [PROT_EXEC]}}
        effects: [changes-memory]
        tier: none
        run: local
        why: A private file is open read-only, so no write to the mapping reaches it.
      - when: {fd: {is: private}, protection: {none: [PROT_WRITE]}}
        effects: [changes-memory, loads-library]
        tier: none
        run: local
        why: Each variant loads its own libraries, which the run has not changed.
      - when: {fd: {is: private}}
        effects: [changes-memory, executes-code]
        hook: none
        why: The code can be rewritten once it is mapped.
      - when: {flags: {not: MAP_PRIVATE}, protection: {any: [PROT_WRITE]}}
        run: refuse
        errno: ENODEV
        why: What a variant stores there would reach the file without being compared.
      - when: {protection: {none: [PROT_EXEC]}}
        effects: [changes-memory, reads]
        why: The shared file is mapped as data.
    forms:
      mmap:
        - {abis: [mmap-in-memory], in-memory: true, as: {offset: ulong}}
        - {}
      mmap2: {as: {offset: ulong}, scale: {offset: 4096}}

  mprotect:
    doc: Change what may be done with a range of memory.
    args:
      address: address
      length: size
      protection: protection
      key: i32
    returns: status
    effects: [changes-memory, executes-code]
    tier: high
    run: all
    cases:
      - when: {protection: {none: [PROT_EXEC]}}
        effects: [changes-memory]
        tier: none
        run: local
        why: Each loader and allocator guards its own ranges.
    forms:
      mprotect: {implies: {key: -1}}
      pkey_mprotect: {}

  munmap:
    doc: Unmap a range of memory.
    args:
      address: address
      length: size
    returns: status
    effects: [changes-memory]
    tier: none
    run: local
    why: &own-allocator Each allocator manages its own memory.

  mremap:
    doc: Resize or move a mapping.
    args:
      address: address
      old_length: size
      new_length: size
      flags: remapping-flags
      new_address: {type: address, when: {flags: {any: [MREMAP_FIXED]}}}
    returns: address
    effects: [changes-memory]
    tier: none
    run: local
    why: *own-allocator

  brk:
    doc: Move the end of the heap.
    args:
      end: address
    returns: address
    effects: [changes-memory]
    tier: none
    run: local
    why: *own-allocator

  madvise:
    doc: Tell the kernel how a range of memory will be used.
    args:
      address: address
      length: size
      advice: memory-advice
    returns: status
    effects: [changes-memory]
    tier: high
    run: refuse
    errno: EINVAL
    why: Other advice takes physical pages out of use, for the whole machine.
    cases:
      - when:
          advice:
            is: [MADV_NORMAL, MADV_RANDOM, MADV_SEQUENTIAL, MADV_WILLNEED, MADV_DONTNEED, MADV_FREE,
                 MADV_DONTFORK, MADV_DOFORK, MADV_HUGEPAGE, MADV_NOHUGEPAGE, MADV_DONTDUMP,
                 MADV_DODUMP, MADV_WIPEONFORK, MADV_KEEPONFORK, MADV_COLD, MADV_PAGEOUT,
                 MADV_POPULATE_READ, MADV_POPULATE_WRITE, MADV_DONTNEED_LOCKED, MADV_COLLAPSE,
                 MADV_GUARD_INSTALL, MADV_GUARD_REMOVE, MADV_UNMERGEABLE]
        tier: none
        run: local
        why: *own-allocator
      - when: {advice: {is: [MADV_REMOVE, MADV_MERGEABLE]}}
        effects: [changes-memory, changes-process]
        run: all
        why: It reaches pages that other processes may share.

  remap_file_pages:
    doc: Show other pages of a shared mapping's object in a part of it.
    args:
      address: address
      length: size
      protection: protection
      page: ulong
      flags: mapping-flags
    returns: status
    effects: [changes-memory, executes-code]  # if the range is executable, the new pages are too
    tier: high
    run: all

  mseal:
    doc: Forbid all further changes to the mappings in a range.
    args:
      address: address
      length: size
      flags: ulong
    returns: status
    effects: [changes-memory]
    tier: none
    run: local
    why: *own-allocator

  msync:
    doc: Write a mapping's changes back to its file.
    args:
      address: address
      length: size
      flags: write-back-flags
    returns: status
    effects: [changes-memory]
    tier: none
    run: local
    why: No variant has a writable shared mapping of a file, so there is nothing to write.

  mincore:
    doc: Tell which pages of a range are in memory.
    args:
      address: address
      length: size
      resident: {out: bytes, length: length, per: 4096}  # the smallest page
    returns: status
    effects: [inspects]
    tier: none
    run: local
    why: *own-allocator

  mlock2:
    doc: Keep a range in memory.
    args:
      address: address
      length: size
      flags: pinning-flags
    returns: status
    effects: [changes-memory]
    tier: none
    run: local
    why: *own-allocator
    forms:
      mlock: {implies: {flags: 0}}

  munlock:
    doc: Let a range be paged out again.
    args:
      address: address
      length: size
    returns: status
    effects: [changes-memory]
    tier: none
    run: local
    why: *own-allocator

  mlockall:
    doc: Keep the whole address space in memory.
    args:
      scope: pinning-scope
    returns: status
    effects: [changes-memory]
    tier: none
    run: local
    why: *own-allocator

  munlockall:
    doc: Let the whole address space be paged out again.
    returns: status
    effects: [changes-memory]
    tier: none
    run: local
    why: *own-allocator

  pkey_alloc:
    doc: Reserve a protection key.
    args:
      flags: ulong
      rights: key-rights
    returns: i32
    effects: [changes-memory]
    tier: none
    run: local
    why: &own-keys A key guards pages of one variant, with the means of its processor.

  pkey_free:
    doc: Give a protection key back.
    args:
      key: i32
    returns: status
    effects: [changes-memory]
    tier: none
    run: local
    why: *own-keys
