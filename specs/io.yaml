# Moving data through open descriptors.
version: 1

headers: [linux/fs.h, linux/uio.h, supplement/descriptors.h]

enums:
  whence:
    names: [SEEK_SET, SEEK_CUR, SEEK_END, SEEK_DATA, SEEK_HOLE]

flags:
  transfer-flags:
    names: [RWF_HIPRI, RWF_DSYNC, RWF_SYNC, RWF_NOWAIT, RWF_APPEND, RWF_NOAPPEND, RWF_ATOMIC,
            RWF_DONTCACHE, RWF_NOSIGNAL]
  splice-flags:
    names: [SPLICE_F_MOVE, SPLICE_F_NONBLOCK, SPLICE_F_MORE, SPLICE_F_GIFT]

calls:
  read:
    doc: Read from a descriptor.
    args:
      fd: fd
      buf: {out: bytes, length: result}
      count: {capacity: buf}
    returns: size
    effects: [reads]
    tier: moderate
    run: leader
    in-process: true
    proxy: transfer
    cases:
      - &private-descriptor
        when: {fd: {is: private}}
        tier: none
        run: local
        why: Each variant reads its own copy of a private file.

  pread64:
    doc: Read from a descriptor at an offset.
    args:
      fd: fd
      buf: {out: bytes, length: result}
      count: {capacity: buf}
      offset: offset
    returns: size
    effects: [reads]
    tier: moderate
    run: leader
    in-process: true
    proxy: transfer
    cases: [*private-descriptor]

  preadv2:
    doc: Read from a descriptor into several buffers.
    args:
      fd: fd
      iov: {out: iovec, length: count}
      count: u32
      offset: offset
      flags: transfer-flags
    returns: size
    effects: [reads]
    tier: moderate
    run: leader
    in-process: true
    proxy: transfer
    cases: [*private-descriptor]
    forms:
      preadv2: {args: [fd, iov, count, offset.low, offset.high, flags]}
      readv: {args: [fd, iov, count], implies: {offset: -1, flags: 0}}
      preadv: {args: [fd, iov, count, offset.low, offset.high], implies: {flags: 0}}

  write:
    doc: Write to a descriptor.
    args:
      fd: fd
      buf: {in: bytes, length: count}
      count: size
    returns: size
    effects: [sends]
    tier: high
    run: leader
    in-process: true
    proxy: transfer

  pwrite64:
    doc: Write to a descriptor at an offset.
    args:
      fd: fd
      buf: {in: bytes, length: count}
      count: size
      offset: offset
    returns: size
    effects: [sends]
    tier: high
    run: leader
    in-process: true
    proxy: transfer

  pwritev2:
    doc: Write several buffers to a descriptor.
    args:
      fd: fd
      iov: {in: iovec, length: count}
      count: u32
      offset: offset
      flags: transfer-flags
    returns: size
    effects: [sends]
    tier: high
    run: leader
    in-process: true
    proxy: transfer
    forms:
      pwritev2: {args: [fd, iov, count, offset.low, offset.high, flags]}
      writev: {args: [fd, iov, count], implies: {offset: -1, flags: 0}}
      pwritev: {args: [fd, iov, count, offset.low, offset.high], implies: {flags: 0}}

  lseek:
    doc: Move a descriptor's file offset.
    args:
      fd: fd
      offset: position
      whence: whence
    returns: position
    effects: [reads]
    tier: moderate
    run: leader
    cases: [*private-descriptor]
    forms:
      lseek: {as: {offset: long}}
      _llseek: {args: [fd, offset.high, offset.low, result, whence]}

  copy_file_range:
    doc: Copy data between two files inside the kernel.
    args:
      source: fd
      source_offset: {inout: offset}
      target: fd
      target_offset: {inout: offset}
      count: {capacity: result}
      flags: u32
    returns: size
    effects: [reads, sends]
    tier: high
    run: leader
    in-process: true

  sendfile:
    doc: Copy data from a file to any descriptor inside the kernel.
    args:
      target: fd
      source: fd
      offset: {inout: offset}
      count: {capacity: result}
    returns: size
    effects: [reads, sends]
    tier: high
    run: leader
    in-process: true
    forms:
      sendfile: {as: {offset: long}}
      sendfile64: {}

  splice:
    doc: Move data into or out of a pipe inside the kernel.
    args:
      source: fd
      source_offset: {inout: offset}
      target: fd
      target_offset: {inout: offset}
      count: {capacity: result}
      flags: splice-flags
    returns: size
    effects: [reads, sends]
    tier: high
    run: leader
    in-process: true

  tee:
    doc: Copy data from one pipe to another without consuming it.
    args:
      source: fd
      target: fd
      count: {capacity: result}
      flags: splice-flags
    returns: size
    effects: [reads, sends]
    tier: high
    run: leader
    in-process: true

  vmsplice:
    doc: Lend pages of memory to a pipe.
    args:
      fd: fd
      iov: {in: iovec, length: count}
      count: ulong
      flags: splice-flags
    returns: size
    effects: [sends]
    tier: high
    run: refuse
    errno: ENOSYS
    why: The pipe's reader would see the pages later, when they need not hold what was compared.
