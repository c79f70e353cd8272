# Filling, inspecting and flushing the kernel's cache of file data.
version: 1

headers: [linux/fadvise.h, linux/fs.h, linux/mman.h]

enums:
  file-advice:
    names: [POSIX_FADV_NORMAL, POSIX_FADV_RANDOM, POSIX_FADV_SEQUENTIAL, POSIX_FADV_WILLNEED,
            POSIX_FADV_DONTNEED, POSIX_FADV_NOREUSE]

flags:
  sync-range-flags:
    names: [SYNC_FILE_RANGE_WAIT_BEFORE, SYNC_FILE_RANGE_WRITE, SYNC_FILE_RANGE_WAIT_AFTER]

structs:
  cache-range:
    native: cachestat_range
    fields: {"off": u64, len: u64}
  cache-counts:
    native: cachestat
    fields:
      nr_cache: u64
      nr_dirty: u64
      nr_writeback: u64
      nr_evicted: u64
      nr_recently_evicted: u64

calls:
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
    cases:
      - &private-descriptor
        when: {fd: {is: private}}
        tier: none
        run: local
        why: Each variant reads its own copy of a private file.
    forms:
      fadvise64: {as: {length: size}}
      fadvise64_64: {}
      arm_fadvise64_64: {args: [fd, advice, offset, length]}

  readahead:
    doc: Start reading part of a file into the cache.
    args:
      fd: fd
      offset: offset
      count: size
    returns: status
    effects: [reads]
    tier: moderate
    run: leader
    cases: [*private-descriptor]

  cachestat:
    doc: Count the cached pages of part of a file.
    args:
      fd: fd
      range: {in: cache-range}
      counts: {out: cache-counts}
      flags: u32
    returns: status
    effects: [inspects]
    tier: moderate
    run: leader
    cases: [*private-descriptor]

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

  sync_file_range:
    doc: Start or await the writing of part of a file to storage.
    args:
      fd: fd
      offset: offset
      length: offset
      flags: sync-range-flags
    returns: status
    effects: [changes-files]
    tier: high
    run: leader
    forms:
      sync_file_range2: {args: [fd, flags, offset, length]}

  syncfs:
    doc: Flush the file system that holds a file.
    args:
      fd: fd
    returns: status
    effects: [changes-files]
    tier: high
    run: leader

  sync:
    doc: Flush every file system.
    returns: status
    effects: [changes-files]
    tier: high
    run: leader
