# Opening, creating, copying and closing descriptors.
version: 1

headers: [linux/close_range.h, linux/eventfd.h, linux/fcntl.h, linux/memfd.h, linux/openat2.h,
          supplement/descriptors.h]

flags:
  open-flags:
    names: [O_CREAT, O_EXCL, O_NOCTTY, O_TRUNC, O_APPEND, O_NONBLOCK, O_DSYNC, O_SYNC, FASYNC,
            O_DIRECT, O_DIRECTORY, O_NOFOLLOW, O_NOATIME, O_CLOEXEC, O_PATH, O_TMPFILE, O_EMPTYPATH]
    fields: {O_ACCMODE: [O_RDONLY, O_WRONLY, O_RDWR]}
    ignored: {O_LARGEFILE: 32-bit libcs set it on every open; 64-bit kernels imply it.}
  new-descriptor-flags:
    names: [O_CLOEXEC, O_NONBLOCK, O_DIRECT]
  resolve-flags:
    type: u64
    names: [RESOLVE_NO_XDEV, RESOLVE_NO_MAGICLINKS, RESOLVE_NO_SYMLINKS, RESOLVE_BENEATH,
            RESOLVE_IN_ROOT, RESOLVE_CACHED]
  close-range-flags:
    names: [CLOSE_RANGE_UNSHARE, CLOSE_RANGE_CLOEXEC]
  eventfd-flags:
    names: [EFD_SEMAPHORE, EFD_CLOEXEC, EFD_NONBLOCK]
  memfd-flags:
    names: [MFD_CLOEXEC, MFD_ALLOW_SEALING, MFD_HUGETLB, MFD_NOEXEC_SEAL, MFD_EXEC]

calls:
  openat:
    doc: Open a file, relative to a directory.
    args:
      dirfd: fd
      path: path
      flags: open-flags
      mode: {type: mode, when: {flags: {any: [O_CREAT, O_TMPFILE]}}}
    returns: new-fd
    effects: [opens]
    tier: moderate
    run: leader
    cases:
      - when: {flags: {all: [O_CREAT, O_EXCL]}}
        effects: [opens, changes-files]
        tier: high
        benign: {temporary-names: [XXXXXX, tmp.XXXXXXXXXX]}
        why: mkstemp(3) and mktemp(1) draw their names from addresses, which differ by design.
      - &creates
        when: {flags: {any: [O_CREAT, O_TRUNC, O_TMPFILE]}}
        effects: [opens, changes-files]
        tier: high
        why: It changes the file system before any later check could stop it.
      - when:
          flags: {only: [O_CLOEXEC, O_NONBLOCK, O_NOCTTY, O_DIRECTORY]}
          path: {is: private}
        tier: none
        run: local
        why: Each variant opens its own copy of a private file, read-only.
    forms:
      open: {args: [path, flags, mode], implies: {dirfd: AT_FDCWD}}
      creat: {args: [path, mode], implies: {dirfd: AT_FDCWD, flags: [O_CREAT, O_WRONLY, O_TRUNC]}}

  openat2:
    doc: Open a file, with strict flags and with limits on how its path is resolved.
    args:
      dirfd: fd
      path: path
      how:
        unpack: open_how_halves
        size: size
        fields:
          flags: open-flags
          high_flags: x32
          mode: x64
          resolve: resolve-flags
      size: size
    returns: new-fd
    effects: [opens]
    tier: moderate
    run: leader
    cases:
      - *creates
      - when:
          flags: {only: [O_CLOEXEC, O_NONBLOCK, O_NOCTTY, O_DIRECTORY]}
          resolve: {is: 0}
          path: {is: private}
        tier: none
        run: local
        why: Each variant opens its own copy of a private file, read-only.

  close:
    doc: Close a descriptor.
    args:
      fd: closed-fd
    returns: status
    effects: [changes-descriptors]
    tier: moderate
    run: leader
    cases:
      - when: {fd: {is: private}}
        tier: none
        run: local
        why: A private descriptor belongs to one variant.

  close_range:
    doc: Close a range of descriptors, now or on exec.
    args:
      first: fd-bound
      last: fd-bound
      flags: close-range-flags
    returns: status
    effects: [changes-descriptors]
    tier: moderate
    run: all  # the range may hold private descriptors too

  dup:
    doc: Copy a descriptor to the lowest free number.
    args:
      fd: fd
    returns: new-fd
    effects: [changes-descriptors]
    tier: moderate
    run: leader

  dup3:
    doc: Copy a descriptor to a given number.
    args:
      fd: fd
      target: fd
      flags: new-descriptor-flags
    returns: new-fd
    effects: [changes-descriptors]
    tier: moderate
    run: leader
    forms:
      dup2: {args: [fd, target], implies: {flags: 0}}

  pipe2:
    doc: Create a pipe.
    args:
      ends: {out: new-fd, length: 2}
      flags: new-descriptor-flags
    returns: status
    effects: [changes-descriptors]
    tier: moderate
    run: leader
    forms:
      pipe: {args: [ends], implies: {flags: 0}}

  eventfd2:
    doc: Create a counter that can be waited for.
    args:
      initial: u32
      flags: eventfd-flags
    returns: new-fd
    effects: [opens]
    tier: moderate
    run: leader
    forms:
      eventfd: {implies: {flags: 0}}

  memfd_create:
    doc: Create a file that lives in memory and has no path.
    args:
      name: string
      flags: memfd-flags
    returns: new-fd
    effects: [opens]
    tier: moderate
    run: leader

  memfd_secret:
    doc: Create a file in memory that the kernel itself does not map.
    args:
      flags: new-descriptor-flags
    returns: new-fd
    effects: [opens]
    tier: moderate
    run: leader
