# With tests/generator/base, one of each thing that an audit reports.
headers: [linux/fcntl.h, linux/eventpoll.h, linux/time_types.h]

structs:
  lock:
    native: flock
    fields:
      l_type: i16
      l_start: offset
      l_len: {type: offset, when: {l_type: {not: 2}}}
      l_pid: {type: pid, ignored: Callers leave it uninitialised.}
    unused: {l_whence: This sample has no use for it.}
    forms:
      flock64: {}

private-files:
  - paths: [/etc/ld.so.*]
    from: root
    why: Each root has its own.

gateways:
  socketcall:
    doc: Reach any socket call.
    in-memory: true
    unknown: EINVAL

calls:
  read:
    doc: Read from a descriptor.
    args:
      fd: fd
      buffer: {out: bytes, length: result}
      count: {capacity: buffer}
    returns: size
    effects: [reads]
    tier: moderate
    run: leader
    cases:
      - when: {fd: {is: private}}
        tier: none
        run: local
        why: A private file is the variant's own.

  sync_file_range2:
    doc: Write part of a file to its disk.
    args: {fd: fd, flags: u32, start: offset, length: offset}
    returns: status
    effects: [changes-files]
    tier: high
    run: leader

  listen:
    doc: Accept connections.
    args:
      fd: fd
      backlog: {type: i32, ignored: It is only a hint.}
    returns: status
    effects: [sends]
    tier: high
    run: leader
    forms:
      socketcall.SYS_LISTEN: {}

  shutdown:
    doc: End a connection.
    args: {fd: fd, how: i32}
    returns: status
    effects: [sends]
    tier: high
    run: refuse
    errno: EACCES
    why: Connections stay open.
    forms:
      socketcall.SYS_SHUTDOWN: {}

  epoll_ctl:
    doc: Watch a descriptor.
    args:
      set: fd
      operation: i32
      fd: fd
      event:
        unpack: epoll_event
        when: {operation: {not: 2}}
        fields:
          events: x32
          data: {type: cookie, key: [set, fd]}
    returns: status
    effects: [changes-descriptors]
    tier: moderate
    run: leader

  lseek:
    doc: Move an offset.
    args: {fd: fd, offset: offset, whence: u32}
    returns: offset
    effects: [reads]
    tier: moderate
    run: leader
    forms:
      lseek: {as: {offset: long, result: long}}
      _llseek:
        args: [fd, offset.high, offset.low, result, whence]

  wait4:
    doc: Wait for a child.
    args: {child: pid, status: {out: i32}}
    returns: pid
    effects: [waits]
    tier: high
    run: all
    hook: wait

  fcntl:
    doc: Inspect or change a descriptor.
    args: {fd: fd, command: command}
    returns: status
    effects: [changes-descriptors]
    tier: moderate
    run: leader
    unknown: EINVAL
    forms:
      fcntl64: {}
    commands:
      F_GETFD:
        doc: Read its flags.
        effects: [inspects]
      F_SETFD:
        doc: Set its flags.
        args: {flags: x32}
      F_SETLK:
        doc: Take a lock.
        args: {lock: {in: lock}}
        effects: [changes-files]
        tier: high
        forms:
          F_SETLK64: {as: {lock: flock64}}
      F_SETOWN:
        doc: Have signals sent.
        run: refuse
        errno: EPERM
        why: Only the leader would get them.
