# Sending and receiving on sockets, with addresses and control messages.
version: 1

headers: [asm/socket.h, linux/in.h, linux/in6.h, linux/ipv6.h, linux/net.h, linux/netlink.h,
          linux/tcp.h, linux/udp.h, supplement/sockets.h]

flags:
  message-flags:
    names: [MSG_OOB, MSG_PEEK, MSG_DONTROUTE, MSG_CTRUNC, MSG_TRUNC, MSG_DONTWAIT, MSG_EOR,
            MSG_WAITALL, MSG_CONFIRM, MSG_ERRQUEUE, MSG_NOSIGNAL, MSG_MORE, MSG_WAITFORONE,
            MSG_ZEROCOPY, MSG_FASTOPEN, MSG_CMSG_CLOEXEC]

structs:
  peer-credentials:
    native: ucred
    fields: {pid: pid, uid: uid, gid: uid}
  ipv4-packet-info:
    native: in_pktinfo
    fields:
      ipi_ifindex: i32
      ipi_spec_dst.s_addr: bytes
      ipi_addr.s_addr: {type: bytes, ignored: Only the kernel fills it in.}
  ipv6-packet-info:
    native: in6_pktinfo
    fields:
      ipi6_addr: {type: bytes, from: ipi6_addr.in6_u.u6_addr8}
      ipi6_ifindex: i32
  ipv4-error:
    native: ipv4_error
    fields:
      <<: &extended-error
        error.ee_errno: errno
        error.ee_origin: u8
        error.ee_type: u8
        error.ee_code: u8
        error.ee_info: u32
        error.ee_data: u32
      offender.sin_family: address-family
      offender.sin_port: bytes
      offender.sin_addr.s_addr: bytes
    unused: {"*_pad": The kernel clears it.}
  ipv6-error:
    native: ipv6_error
    fields:
      <<: *extended-error
      offender.sin6_family: address-family
      offender.sin6_port: bytes
      offender.sin6_flowinfo: bytes
      offender.sin6_addr: {type: bytes, from: offender.sin6_addr.in6_u.u6_addr8}
      offender.sin6_scope_id: u32
    unused: {"*_pad": The kernel clears it.}
  control-message:
    native: cmsghdr
    fields: {cmsg_level: i32, cmsg_type: i32}
    chain:
      length: cmsg_len
      payloads:
        SOL_SOCKET.SCM_RIGHTS: new-fd
        SOL_SOCKET.SCM_CREDENTIALS: peer-credentials
        SOL_SOCKET.SO_TIMESTAMP_OLD: {type: timespec, as: __kernel_old_timeval}
        SOL_SOCKET.SO_TIMESTAMP_NEW: socket-time
        SOL_SOCKET.SO_TIMESTAMPNS_OLD: {type: timespec, as: __kernel_old_timespec}
        SOL_SOCKET.SO_TIMESTAMPNS_NEW: timespec
        SOL_SOCKET.SCM_SECURITY: bytes
        SOL_SOCKET.SCM_PIDFD: new-fd
        SOL_SOCKET.SO_MARK: u32
        SOL_SOCKET.SO_PRIORITY: u32
        SOL_SOCKET.SO_RXQ_OVFL: u32
        SOL_IP.IP_PKTINFO: ipv4-packet-info
        SOL_IP.IP_TTL: i32
        SOL_IP.IP_TOS: bytes  # a byte or an int
        SOL_IP.IP_RECVERR: ipv4-error
        SOL_IP.IP_ORIGDSTADDR: ipv4-address
        SOL_IPV6.IPV6_PKTINFO: ipv6-packet-info
        SOL_IPV6.IPV6_HOPLIMIT: i32
        SOL_IPV6.IPV6_TCLASS: i32
        SOL_IPV6.IPV6_DONTFRAG: i32
        SOL_IPV6.IPV6_RECVERR: ipv6-error
        SOL_IPV6.IPV6_ORIGDSTADDR: ipv6-address
        SOL_TCP.TCP_CM_INQ: i32
        SOL_UDP.UDP_SEGMENT: u16
        SOL_UDP.UDP_GRO: i32
        SOL_NETLINK.NETLINK_PKTINFO: u32
    unknown: EINVAL

calls:
  sendto:
    doc: Send bytes on a socket.
    args:
      fd: fd
      buf: {in: bytes, length: count}
      count: size
      flags: message-flags
      address: {in: socket-address, size: address_size, most: _K_SS_MAXSIZE}
      address_size: {type: u32, when: {address: {not: 0}}}
    returns: size
    effects: [sends]
    tier: high
    run: leader
    in-process: true
    proxy: transfer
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
    in-process: true
    proxy: transfer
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
          message_flags:
            type: message-flags
            field: msg_hdr.msg_flags
            ignored: Callers leave it uninitialised, and the kernel takes only MSG_EOR from it.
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
            capacity: address
            inout: u32
            compared: true
            when: {address: {not: 0}}
            inline: true
            field: msg_namelen
          iov: &room {out: iovec, length: iov_count, field: msg_iov}
          iov_count: *iov-count
          control: &received-controls {out: control-message, size: control_size, field: msg_control}
          control_size: &controls-room
            capacity: control
            inout: size
            inline: true
            field: msg_controllen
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
