# Reading socket options; socket-options.yaml has their structs.
version: 1

calls:
  getsockopt:
    doc: Read an option of a socket.
    args:
      fd: fd
      level: command
      name: command
    returns: status
    effects: [inspects]
    tier: moderate
    run: leader
    unknown: ENOPROTOOPT
    forms:
      socketcall.SYS_GETSOCKOPT: {}
    commands:
      SOL_SOCKET.SO_REUSEADDR: &number
        doc: Read an option that is a number or a switch.
        args:
          value: {out: i32, size: size}
          size: &room {capacity: value, inout: u32, compared: true}
      SOL_SOCKET.SO_REUSEPORT: *number
      SOL_SOCKET.SO_KEEPALIVE: *number
      SOL_SOCKET.SO_BROADCAST: *number
      SOL_SOCKET.SO_DEBUG: *number
      SOL_SOCKET.SO_DONTROUTE: *number
      SOL_SOCKET.SO_OOBINLINE: *number
      SOL_SOCKET.SO_SNDBUF: *number
      SOL_SOCKET.SO_RCVBUF: *number
      SOL_SOCKET.SO_SNDLOWAT: *number
      SOL_SOCKET.SO_RCVLOWAT: *number
      SOL_SOCKET.SO_PRIORITY: *number
      SOL_SOCKET.SO_MARK: *number
      SOL_SOCKET.SO_PASSCRED: *number
      SOL_SOCKET.SO_PASSPIDFD: *number
      SOL_SOCKET.SO_PASSSEC: *number
      SOL_SOCKET.SO_PEEK_OFF: *number
      SOL_SOCKET.SO_RXQ_OVFL: *number
      SOL_SOCKET.SO_INCOMING_CPU: *number
      SOL_SOCKET.SO_BINDTOIFINDEX: *number
      SOL_SOCKET.SO_LOCK_FILTER: *number
      SOL_SOCKET.SO_TIMESTAMP_OLD: *number
      SOL_SOCKET.SO_TIMESTAMP_NEW: *number
      SOL_SOCKET.SO_TIMESTAMPNS_OLD: *number
      SOL_SOCKET.SO_TIMESTAMPNS_NEW: *number
      SOL_SOCKET.SO_TYPE: *number
      SOL_SOCKET.SO_DOMAIN: *number
      SOL_SOCKET.SO_PROTOCOL: *number
      SOL_SOCKET.SO_ACCEPTCONN: *number
      SOL_SOCKET.SO_ERROR:
        doc: Read and clear its pending error.
        args: {value: {out: errno, size: size}, size: *room}
      SOL_SOCKET.SO_COOKIE:
        doc: Read the number that identifies it.
        args: {value: {out: u64, size: size}, size: *room}
      SOL_SOCKET.SO_LINGER:
        doc: Read how long closing waits for unsent data.
        args: {value: {out: linger, size: size}, size: *room}
      SOL_SOCKET.SO_RCVTIMEO_NEW:
        doc: Read how long receiving may wait.
        args:
          value: {out: socket-time, size: size}
          size: &own-room {capacity: value, inout: u32}
        forms: {SOL_SOCKET.SO_RCVTIMEO_OLD: {as: {value: __kernel_old_timeval}}}
      SOL_SOCKET.SO_SNDTIMEO_NEW:
        doc: Read how long sending may wait.
        args: {value: {out: socket-time, size: size}, size: *own-room}
        forms: {SOL_SOCKET.SO_SNDTIMEO_OLD: {as: {value: __kernel_old_timeval}}}
      SOL_SOCKET.SO_BINDTODEVICE:
        doc: Read the name of the interface that it is tied to.
        args: {value: {out: bytes, length: size}, size: *room}
      SOL_SOCKET.SO_PEERCRED:
        doc: Read its peer's process and credentials.
        args: {value: {out: peer-credentials, size: size}, size: *room}
      SOL_SOCKET.SO_PEERGROUPS:
        doc: Read its peer's supplementary groups.
        args:
          value: {out: uid, span: size}
          size: &needed-room {capacity: value, inout: u32, compared: true, after: always}
      SOL_SOCKET.SO_PEERSEC:
        doc: Read its peer's security label.
        args: {value: {out: bytes, length: size}, size: *needed-room}
      SOL_SOCKET.SO_PEERPIDFD:
        doc: Open a descriptor for its peer's process.
        args: {value: {out: new-fd, size: size}, size: *room}
        effects: [opens]

      SOL_IP.IP_TOS: *number
      SOL_IP.IP_TTL: *number
      SOL_IP.IP_HDRINCL: *number
      SOL_IP.IP_PKTINFO: *number
      SOL_IP.IP_MTU_DISCOVER: *number
      SOL_IP.IP_RECVERR: *number
      SOL_IP.IP_RECVTTL: *number
      SOL_IP.IP_RECVTOS: *number
      SOL_IP.IP_RECVORIGDSTADDR: *number
      SOL_IP.IP_FREEBIND: *number
      SOL_IP.IP_TRANSPARENT: *number
      SOL_IP.IP_BIND_ADDRESS_NO_PORT: *number
      SOL_IP.IP_MULTICAST_TTL: *number
      SOL_IP.IP_MULTICAST_LOOP: *number
      SOL_IP.IP_MULTICAST_ALL: *number
      SOL_IP.IP_MTU: *number
      SOL_IP.IP_OPTIONS:
        doc: Read the options in each packet's header.
        args: {value: {out: bytes, length: size}, size: *room}
      SOL_IP.IP_MULTICAST_IF:
        doc: Read the address of the interface for multicast packets.
        args: {value: {out: bytes, length: size}, size: *room}

      SOL_IPV6.IPV6_V6ONLY: *number
      SOL_IPV6.IPV6_TCLASS: *number
      SOL_IPV6.IPV6_UNICAST_HOPS: *number
      SOL_IPV6.IPV6_CHECKSUM: *number
      SOL_IPV6.IPV6_MTU: *number
      SOL_IPV6.IPV6_MTU_DISCOVER: *number
      SOL_IPV6.IPV6_DONTFRAG: *number
      SOL_IPV6.IPV6_RECVERR: *number
      SOL_IPV6.IPV6_RECVPKTINFO: *number
      SOL_IPV6.IPV6_RECVHOPLIMIT: *number
      SOL_IPV6.IPV6_RECVTCLASS: *number
      SOL_IPV6.IPV6_RECVORIGDSTADDR: *number
      SOL_IPV6.IPV6_FREEBIND: *number
      SOL_IPV6.IPV6_TRANSPARENT: *number
      SOL_IPV6.IPV6_MULTICAST_IF: *number
      SOL_IPV6.IPV6_MULTICAST_HOPS: *number
      SOL_IPV6.IPV6_MULTICAST_LOOP: *number
      SOL_ICMPV6.ICMPV6_FILTER:
        doc: Read the types of message that it drops.
        args: {value: {out: icmpv6-filter, size: size}, size: *room}

      SOL_TCP.TCP_NODELAY: *number
      SOL_TCP.TCP_CORK: *number
      SOL_TCP.TCP_MAXSEG: *number
      SOL_TCP.TCP_KEEPIDLE: *number
      SOL_TCP.TCP_KEEPINTVL: *number
      SOL_TCP.TCP_KEEPCNT: *number
      SOL_TCP.TCP_SYNCNT: *number
      SOL_TCP.TCP_LINGER2: *number
      SOL_TCP.TCP_DEFER_ACCEPT: *number
      SOL_TCP.TCP_WINDOW_CLAMP: *number
      SOL_TCP.TCP_QUICKACK: *number
      SOL_TCP.TCP_USER_TIMEOUT: *number
      SOL_TCP.TCP_FASTOPEN: *number
      SOL_TCP.TCP_FASTOPEN_CONNECT: *number
      SOL_TCP.TCP_NOTSENT_LOWAT: *number
      SOL_TCP.TCP_INQ: *number
      SOL_TCP.TCP_CONGESTION:
        doc: Read the congestion control algorithm's name.
        args: {value: {out: bytes, length: size}, size: *room}
      SOL_TCP.TCP_INFO:
        doc: Read a connection's state and statistics.
        args: {value: {out: tcp-info, size: size}, size: *room}

      SOL_UDP.UDP_CORK: *number
      SOL_UDP.UDP_SEGMENT: *number
      SOL_UDP.UDP_GRO: *number

      SOL_NETLINK.NETLINK_PKTINFO: *number
      SOL_NETLINK.NETLINK_CAP_ACK: *number
      SOL_NETLINK.NETLINK_EXT_ACK: *number
      SOL_NETLINK.NETLINK_GET_STRICT_CHK: *number
