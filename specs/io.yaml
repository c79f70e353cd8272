# Moving data through open descriptors.
version: 1

headers: [linux/fadvise.h, linux/fs.h, linux/uio.h]

enums:
  whence:
    names: [SEEK_SET, SEEK_CUR, SEEK_END, SEEK_DATA, SEEK_HOLE]
  file-advice:
    names: [POSIX_FADV_NORMAL, POSIX_FADV_RANDOM, POSIX_FADV_SEQUENTIAL, POSIX_FADV_WILLNEED,
            POSIX_FADV_DONTNEED, POSIX_FADV_NOREUSE]

flags:
  transfer-flags:
    names: [RWF_HIPRI, RWF_DSYNC, RWF_SYNC, RWF_NOWAIT, RWF_APPEND, RWF_NOAPPEND, RWF_ATOMIC,
            RWF_DONTCACHE, RWF_NOSIGNAL]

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
    forms:
      sendfile: {as: {offset: long}}
      sendfile64: {}

  fadvise64:
    doc: Tell the kernel how a file will be read.
    args:
      fd: fd
      offset: offset
      length: offset
      advice: file-advice
    returns: status
    effects: [reads]
    tier: moderate
    run: leader
    cases: [*private-descriptor]
    forms:
      fadvise64: {as: {length: size}}
      fadvise64_64: {}
      arm_fadvise64_64: {args: [fd, advice, offset, length]}

  fsync:
    doc: Flush a file's data and metadata to storage.
    args:
      fd: fd
    returns: status
    effects: [changes-files]
    tier: high
    run: leader

  fdatasync:
    doc: Flush a file's data to storage.
    args:
      fd: fd
    returns: status
    effects: [changes-files]
    tier: high
    run: leader
