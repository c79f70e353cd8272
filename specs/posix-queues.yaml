# POSIX message queues.
version: 1

headers: [asm/siginfo.h, linux/fcntl.h, linux/mqueue.h]

flags:
  posix-queue-flags:
    type: ulong
    names: [O_NONBLOCK]

structs:
  posix-queue-status:
    native: mq_attr
    fields: {mq_flags: posix-queue-flags, mq_maxmsg: long, mq_msgsize: long, mq_curmsgs: long}
    unused: {__reserved: Reserved space.}
  posix-queue-size:
    native: mq_attr
    fields: {mq_maxmsg: long, mq_msgsize: long}
    unused: {"*": mq_open ignores it.}
  posix-queue-mode:
    native: mq_attr
    fields: {mq_flags: posix-queue-flags}
    unused: {"*": Only the flags can be changed.}

calls:
  mq_open:
    doc: Open or create a queue.
    args:
      name: string
      flags: open-flags
      mode: {type: mode, when: &creates {flags: {any: [O_CREAT]}}}
      size: {in: posix-queue-size, when: *creates}
    returns: new-fd
    effects: [opens]
    tier: moderate
    run: leader
    cases:
      - when: *creates
        effects: [opens, changes-files]
        tier: high
        why: It creates the queue before any later check could stop it.

  mq_unlink:
    doc: Remove a queue's name.
    args:
      name: string
    returns: status
    effects: [changes-files]
    tier: high
    run: leader

  mq_timedsend:
    doc: Add a message to a queue.
    args:
      queue: fd
      message: {in: bytes, length: size}
      size: size
      priority: u32
      deadline: {in: timespec}
    returns: status
    effects: [sends]
    tier: high
    run: leader
    forms:
      mq_timedsend: &old-deadline {as: {deadline: __kernel_old_timespec}}
      mq_timedsend_time64: {}

  mq_timedreceive:
    doc: Take the most urgent message from a queue.
    args:
      queue: fd
      message: {out: bytes, length: result}
      size: {capacity: message, compared: true}
      priority: {out: u32}
      deadline: {in: timespec}
    returns: size
    effects: [reads]
    tier: moderate
    run: leader
    forms:
      mq_timedreceive: *old-deadline
      mq_timedreceive_time64: {}

  mq_getsetattr:
    doc: Read a queue's status, and perhaps set whether its descriptor blocks.
    args:
      queue: fd
      new: {in: posix-queue-mode}
      old: {out: posix-queue-status}
    returns: status
    effects: [changes-descriptors]
    tier: moderate
    run: leader

  mq_notify:
    doc: Ask to hear when a message reaches an empty queue, or stop asking.
    args:
      queue: fd
      event:
        unpack: sigevent
        optional: true
        fields:
          how: {type: i32, field: sigev_notify}
          signal: {type: signal, when: {how: {is: SIGEV_SIGNAL}}, field: sigev_signo}
          value:
            type: address
            field: sigev_value.sival_ptr
            ignored: It may be a pointer, and the hook hands each variant its own back.
        unused:
          _sigev_un.*: The kernel ignores it here.
    returns: status
    effects: [changes-process]
    tier: high
    run: leader
    cases:
      - when: {event: {not: 0}, how: {is: SIGEV_SIGNAL}}
        effects: [changes-process, signals]
        hook: signal-value
        why: The signal carries a value that is each variant's own.
      - when: {how: {is: SIGEV_THREAD}}
        run: refuse
        errno: ENOSYS
        why: The kernel would send the leader's pointers back on a socket that all variants read.
