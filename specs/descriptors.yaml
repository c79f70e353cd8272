# Opening, copying, configuring and closing descriptors.
version: 1

headers: [linux/fcntl.h]

enums:
  lock-type:
    type: i16
    names: [F_RDLCK, F_WRLCK, F_UNLCK]

flags:
  open-flags:
    names: [O_CREAT, O_EXCL, O_NOCTTY, O_TRUNC, O_APPEND, O_NONBLOCK, O_DSYNC, O_SYNC, FASYNC,
            O_DIRECT, O_DIRECTORY, O_NOFOLLOW, O_NOATIME, O_CLOEXEC, O_PATH, O_TMPFILE]
    fields: {O_ACCMODE: [O_RDONLY, O_WRONLY, O_RDWR]}
    ignored: {O_LARGEFILE: 32-bit libcs set it on every open; 64-bit kernels imply it.}
  new-descriptor-flags:
    names: [O_CLOEXEC, O_NONBLOCK, O_DIRECT]
  descriptor-flags:
    names: [FD_CLOEXEC]
  lock-operation:
    names: [LOCK_SH, LOCK_EX, LOCK_NB, LOCK_UN]

structs:
  file-lock:
    native: flock
    fields:
      l_type: lock-type
      l_whence: whence
      l_start: offset
      l_len: offset
      l_pid: {type: pid, ignored: "The kernel fills it in, and callers leave it uninitialised."}
    forms:
      flock64: {}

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
      - when: {flags: {any: [O_CREAT, O_TRUNC, O_TMPFILE]}}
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

  close:
    doc: Close a descriptor.
    args:
      fd: closed-fd
    returns: status
    effects: [changes-descriptors]
    tier: moderate
    run: leader
    cases:
      - &private-descriptor
        when: {fd: {is: private}}
        tier: none
        run: local
        why: A private descriptor belongs to one variant.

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

  fcntl:
    doc: Inspect or change an open descriptor.
    args:
      fd: fd
      command: command
    returns: status
    effects: [changes-descriptors]
    tier: moderate
    run: leader
    unknown: EINVAL
    forms:
      fcntl64: {}
    commands:
      F_DUPFD:
        doc: Copy it to the lowest free number at or above a minimum.
        args: {minimum: i32}
        returns: new-fd
      F_DUPFD_CLOEXEC:
        doc: Copy it as F_DUPFD does, and close the copy on exec.
        args: {minimum: i32}
        returns: new-fd
      F_GETFD:
        doc: Read its own flags.
        returns: descriptor-flags
        effects: [inspects]
        cases: [*private-descriptor]
      F_SETFD:
        doc: Set its own flags.
        args: {flags: descriptor-flags}
        cases: [*private-descriptor]
      F_GETFL:
        doc: Read the open file's flags.
        returns: open-flags
        effects: [inspects]
        cases: [*private-descriptor]
      F_SETFL:
        doc: Set the open file's flags.
        args: {flags: open-flags}
      F_GETPIPE_SZ:
        doc: Read a pipe's capacity.
        returns: i32
        effects: [inspects]
      F_SETPIPE_SZ:
        doc: Set a pipe's capacity.
        args: {size: u32}
        returns: i32
      F_GETLK:
        doc: Find the record lock that would block a given one.
        args: {lock: {inout: file-lock}}
        effects: [inspects]
        forms: {F_GETLK64: {as: {lock: flock64}}}
      F_SETLK:
        doc: Take or release a record lock.
        args: {lock: {in: file-lock}}
        effects: [changes-files]
        tier: high
        forms: {F_SETLK64: {as: {lock: flock64}}}
      F_SETLKW:
        doc: Take a record lock, waiting for it if necessary.
        args: {lock: {in: file-lock}}
        effects: [changes-files]
        tier: high
        forms: {F_SETLKW64: {as: {lock: flock64}}}

  flock:
    doc: Take or release a lock on a whole file.
    args:
      fd: fd
      operation: lock-operation
    returns: status
    effects: [changes-files]
    tier: high
    run: leader
