# Sending and receiving on sockets, with addresses and control messages.
version: 1

headers: [asm/socket.h, linux/net.h, supplement/sockets.h]

flags:
  message-flags:
    names: [MSG_OOB, MSG_PEEK, MSG_DONTROUTE, MSG_CTRUNC, MSG_TRUNC, MSG_DONTWAIT, MSG_EOR,
            MSG_WAITALL, MSG_CONFIRM, MSG_ERRQUEUE, MSG_NOSIGNAL, MSG_MORE, MSG_WAITFORONE,
            MSG_ZEROCOPY, MSG_FASTOPEN, MSG_CMSG_CLOEXEC]

structs:
  peer-credentials:
    native: ucred
    fields: {pid: pid, uid: uid, gid: uid}
  control-message:
    native: cmsghdr
    fields: {cmsg_level: i32, cmsg_type: i32}
    chain:
      length: cmsg_len
      payloads:
        SOL_SOCKET.SCM_RIGHTS: new-fd
        SOL_SOCKET.SCM_CREDENTIALS: peer-credentials
        SOL_SOCKET.SO_TIMESTAMP_OLD: {type: timespec, as: __kernel_old_timeval}
    unknown: EINVAL

calls:
  sendto:
    doc: Send bytes on a socket.
    args:
      fd: fd
      buf: {in: bytes, length: count}
      count: size
      flags: message-flags
      address: {in: socket-address, size: address_size}
      address_size: {type: u32, when: {address: {not: 0}}}
    returns: size
    effects: [sends]
    tier: high
    run: leader
    cases:
      - &zero-copy
        when: {flags: {any: [MSG_ZEROCOPY]}}
        run: refuse
        errno: ENOBUFS
        why: The kernel would read the bytes later, when they need not be those that were compared.
    forms:
      socketcall.SYS_SENDTO: {}
      send: &no-address {implies: {address: 0, address_size: 0}}
      socketcall.SYS_SEND: *no-address

  recvfrom:
    doc: Receive bytes from a socket.
    args:
      fd: fd
      buf: {out: bytes, length: result}
      count: {capacity: buf}
      flags: message-flags
      address: {out: socket-address, size: address_size}
      address_size: {capacity: address, inout: u32, compared: true, when: {address: {not: 0}}}
    returns: size
    effects: [reads]
    tier: moderate
    run: leader
    forms:
      socketcall.SYS_RECVFROM: {}
      recv: *no-address
      socketcall.SYS_RECV: *no-address

  sendmsg:
    doc: Send several buffers and control messages on a socket.
    args:
      fd: fd
      message:
        unpack: msghdr
        fields:
          address: &target {in: socket-address, size: address_size, field: msg_name}
          address_size: &target-size {type: u32, when: {address: {not: 0}}, field: msg_namelen}
          iov: &data {in: iovec, length: iov_count, field: msg_iov}
          iov_count: &iov-count {type: size, field: msg_iovlen}
          control: &controls {in: control-message, size: control_size, field: msg_control}
          control_size: &controls-size {type: size, field: msg_controllen}
        unused: {msg_flags: The kernel ignores it here.}
      flags: message-flags
    returns: size
    effects: [sends]
    tier: high
    run: leader
    cases: [*zero-copy]
    forms:
      socketcall.SYS_SENDMSG: {}

  sendmmsg:
    doc: Send several messages on a socket.
    args:
      fd: fd
      messages:
        unpack: mmsghdr
        length: count
        fields:
          address: {<<: *target, field: msg_hdr.msg_name}
          address_size: {<<: *target-size, field: msg_hdr.msg_namelen}
          iov: {<<: *data, field: msg_hdr.msg_iov}
          iov_count: {<<: *iov-count, field: msg_hdr.msg_iovlen}
          control: {<<: *controls, field: msg_hdr.msg_control}
          control_size: {<<: *controls-size, field: msg_hdr.msg_controllen}
          message_flags: {type: message-flags, field: msg_hdr.msg_flags, ignored:
                          "Callers leave it uninitialised, and the kernel takes only MSG_EOR from it."}
          sent: {out: u32, inline: true, field: msg_len}
      count: u32
      flags: message-flags
    returns: size
    effects: [sends]
    tier: high
    run: leader
    cases: [*zero-copy]
    forms:
      socketcall.SYS_SENDMMSG: {}

  recvmsg:
    doc: Receive into several buffers, with control messages, from a socket.
    args:
      fd: fd
      message:
        unpack: msghdr
        fields:
          address: &source {out: socket-address, size: address_size, field: msg_name}
          address_size: &source-size
            {capacity: address, inout: u32, compared: true, when: {address: {not: 0}},
             inline: true, field: msg_namelen}
          iov: &room {out: iovec, length: iov_count, field: msg_iov}
          iov_count: *iov-count
          control: &received-controls {out: control-message, size: control_size, field: msg_control}
          control_size: &controls-room
            {capacity: control, inout: size, inline: true, field: msg_controllen}
          message_flags: &received-flags {out: message-flags, inline: true, field: msg_flags}
      flags: message-flags
    returns: size
    effects: [reads]
    tier: moderate
    run: leader
    forms:
      socketcall.SYS_RECVMSG: {}

  recvmmsg:
    doc: Receive several messages from a socket.
    args:
      fd: fd
      messages:
        unpack: mmsghdr
        length: count
        fields:
          address: {<<: *source, field: msg_hdr.msg_name}
          address_size: {<<: *source-size, field: msg_hdr.msg_namelen}
          iov: {<<: *room, filled: received, field: msg_hdr.msg_iov}
          iov_count: {<<: *iov-count, field: msg_hdr.msg_iovlen}
          control: {<<: *received-controls, field: msg_hdr.msg_control}
          control_size: {<<: *controls-room, field: msg_hdr.msg_controllen}
          message_flags: {<<: *received-flags, field: msg_hdr.msg_flags}
          received: {out: u32, inline: true, field: msg_len}
      count: u32
      flags: message-flags
      timeout: {inout: timespec}
    returns: size
    effects: [reads]
    tier: moderate
    run: leader
    forms:
      recvmmsg: &old-timeout {as: {timeout: __kernel_old_timespec}}
      socketcall.SYS_RECVMMSG: *old-timeout
      recvmmsg_time64: {}
