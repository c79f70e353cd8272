# System V message queues.
version: 1

headers: [linux/ipc.h, linux/msg.h, supplement/system.h]

flags:
  queue-message-flags:
    names: [IPC_NOWAIT, MSG_NOERROR, MSG_EXCEPT, MSG_COPY]

structs:
  queue-status:
    native: msqid64_ds
    fields:
      msg_perm.key: x32
      msg_perm.uid: uid
      msg_perm.gid: uid
      msg_perm.cuid: uid
      msg_perm.cgid: uid
      msg_perm.mode: mode
      msg_perm.seq: u16
      msg_stime: {type: i64, from: {low: msg_stime, high: msg_stime_high}}
      msg_rtime: {type: i64, from: {low: msg_rtime, high: msg_rtime_high}}
      msg_ctime: {type: i64, from: {low: msg_ctime, high: msg_ctime_high}}
      msg_cbytes: ulong
      msg_qnum: ulong
      msg_qbytes: ulong
      msg_lspid: pid
      msg_lrpid: pid
    unused: {"*__*": Padding and reserved space.}
  queue-settings:
    native: msqid64_ds
    fields: {msg_perm.uid: uid, msg_perm.gid: uid, msg_perm.mode: mode, msg_qbytes: ulong}
    unused: {"*": IPC_SET ignores it.}
  queue-limits:
    native: msginfo
    fields:
      msgpool: i32
      msgmap: i32
      msgmax: i32
      msgmnb: i32
      msgmni: i32
      msgssz: i32
      msgtql: i32
      msgseg: u16

calls:
  msgget:
    doc: Find or create a message queue.
    args:
      key: x32
      flags: ipc-flags
    returns: i32
    effects: [changes-system]
    tier: high
    run: leader
    forms:
      ipc.MSGGET: {}

  msgsnd:
    doc: Add a message to a queue.
    args:
      queue: i32
      message:
        unpack: msgbuf
        fields:
          type: {type: long, field: mtype}
          text: {in: bytes, length: size, inline: true, field: mtext}
      size: size
      flags: queue-message-flags
    returns: status
    effects: [sends]
    tier: high
    run: leader
    forms:
      ipc.MSGSND: {args: [queue, size, flags, message]}

  msgrcv:
    doc: Take a message from a queue.
    args:
      queue: i32
      message:
        unpack: msgbuf
        fields:
          type: {out: long, inline: true, field: mtype}
          text: {out: bytes, length: result, inline: true, field: mtext}
      size: {capacity: text, compared: true}
      wanted: long
      flags: queue-message-flags
    returns: size
    effects: [reads]
    tier: moderate
    run: leader
    forms:
      ipc.MSGRCV: {args: [queue, size, flags, [message, wanted]]}
      ipc.MSGRCV_1: {abis: [32-bit], args: [queue, size, flags, message, wanted]}

  msgctl:
    doc: Inspect, change or remove a message queue.
    args:
      queue: i32
      command: command
    returns: i32
    effects: [inspects]
    tier: moderate
    run: leader
    unknown: EINVAL
    forms:
      msgctl: {abis: [marked-ipc-commands], marked: IPC_64}
      ipc.MSGCTL:
        args: [queue, command, third]
        unused: {third: The gateway has its pointer after it.}
        marked: IPC_64
    commands:
      IPC_STAT:
        doc: Read its status.
        args: &status {status: {out: queue-status}}
      MSG_STAT:
        doc: Read the status and the id of the queue with an index.
        args: *status
      MSG_STAT_ANY:
        doc: Do as MSG_STAT does, without the permission to read.
        args: *status
      IPC_INFO:
        doc: Read the system's limits.
        args: &limits {limits: {out: queue-limits}}
      MSG_INFO:
        doc: Read the system's limits and usage.
        args: *limits
      IPC_SET:
        doc: Set its owner, permissions and size.
        args: {settings: {in: queue-settings}}
        effects: [changes-system]
        tier: high
      IPC_RMID:
        doc: Remove it.
        effects: [changes-system]
        tier: high
