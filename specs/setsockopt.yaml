# Setting socket options; socket-options.yaml has their structs. The zero-copy options are left out
# on purpose: with them the kernel touches a variant's memory after the call has returned.
version: 1

calls:
  setsockopt:
    doc: Set an option of a socket.
    args:
      fd: fd
      level: command
      name: command
    returns: status
    effects: [changes-descriptors, sends]  # as uncorking, or joining a group, does
    tier: high
    run: leader
    unknown: ENOPROTOOPT
    forms:
      socketcall.SYS_SETSOCKOPT: {}
    commands:
      SOL_SOCKET.SO_REUSEADDR: &number
        doc: Set an option that is a number or a switch.
        args: {value: {in: i32, size: size}, size: i32}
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
      SOL_SOCKET.SO_SNDBUFFORCE: *number
      SOL_SOCKET.SO_RCVBUFFORCE: *number
      SOL_SOCKET.SO_LINGER:
        doc: Set how long closing waits for unsent data.
        args: {value: {in: linger, size: size}, size: i32}
      SOL_SOCKET.SO_RCVTIMEO_NEW:
        doc: Set how long receiving may wait.
        args: {value: {in: socket-time, size: size}, size: i32}
        forms: {SOL_SOCKET.SO_RCVTIMEO_OLD: {as: {value: __kernel_old_timeval}}}
      SOL_SOCKET.SO_SNDTIMEO_NEW:
        doc: Set how long sending may wait.
        args: {value: {in: socket-time, size: size}, size: i32}
        forms: {SOL_SOCKET.SO_SNDTIMEO_OLD: {as: {value: __kernel_old_timeval}}}
      SOL_SOCKET.SO_BINDTODEVICE:
        doc: Tie it to a network interface.
        args: {value: {in: text, length: size}, size: i32}
      SOL_SOCKET.SO_ATTACH_FILTER: &filter
        doc: Attach a classic BPF program, which judges each packet.
        args:
          program:
            unpack: sock_fprog
            size: size
            fields:
              count: {type: u16, field: len}
              instructions: {in: socket-filter-instruction, length: count, field: filter}
          size: i32
      SOL_SOCKET.SO_ATTACH_REUSEPORT_CBPF: *filter
      SOL_SOCKET.SO_DETACH_FILTER:
        doc: Remove its filter.
        args:
          value: {in: i32, size: size, ignored: The kernel fetches it and does not use it.}
          size: i32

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
      SOL_IP.IP_OPTIONS:
        doc: Set the options in each packet's header.
        args: {value: {in: bytes, length: size, most: MAX_IPOPTLEN}, size: i32}
      SOL_IP.IP_MULTICAST_IF:
        doc: Choose the interface for multicast packets.
        args: {value: {in: ipv4-membership, size: size}, size: i32}
      SOL_IP.IP_ADD_MEMBERSHIP: &ipv4-membership
        doc: Join or leave a multicast group.
        args: {value: {in: ipv4-membership, size: size}, size: i32}
      SOL_IP.IP_DROP_MEMBERSHIP: *ipv4-membership
      SOL_IP.IP_ADD_SOURCE_MEMBERSHIP: &source-membership
        doc: Take or drop what one source sends to a multicast group.
        args: {value: {in: ipv4-source-membership, size: size}, size: i32}
      SOL_IP.IP_DROP_SOURCE_MEMBERSHIP: *source-membership
      SOL_IP.IP_BLOCK_SOURCE: *source-membership
      SOL_IP.IP_UNBLOCK_SOURCE: *source-membership
      SOL_IP.MCAST_JOIN_GROUP: &ipv4-group
        doc: Join or leave a multicast group.
        args: {value: {in: ipv4-group, size: size}, size: i32}
      SOL_IP.MCAST_LEAVE_GROUP: *ipv4-group
      SOL_IP.MCAST_JOIN_SOURCE_GROUP: &ipv4-group-source
        doc: Take or drop what one source sends to a multicast group.
        args: {value: {in: ipv4-group-source, size: size}, size: i32}
      SOL_IP.MCAST_LEAVE_SOURCE_GROUP: *ipv4-group-source
      SOL_IP.MCAST_BLOCK_SOURCE: *ipv4-group-source
      SOL_IP.MCAST_UNBLOCK_SOURCE: *ipv4-group-source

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
      SOL_IPV6.IPV6_ADD_MEMBERSHIP: &ipv6-membership
        doc: Join or leave a multicast group.
        args: {value: {in: ipv6-membership, size: size}, size: i32}
      SOL_IPV6.IPV6_DROP_MEMBERSHIP: *ipv6-membership
      SOL_IPV6.MCAST_JOIN_GROUP: &ipv6-group
        doc: Join or leave a multicast group.
        args: {value: {in: ipv6-group, size: size}, size: i32}
      SOL_IPV6.MCAST_LEAVE_GROUP: *ipv6-group
      SOL_IPV6.MCAST_JOIN_SOURCE_GROUP: &ipv6-group-source
        doc: Take or drop what one source sends to a multicast group.
        args: {value: {in: ipv6-group-source, size: size}, size: i32}
      SOL_IPV6.MCAST_LEAVE_SOURCE_GROUP: *ipv6-group-source
      SOL_IPV6.MCAST_BLOCK_SOURCE: *ipv6-group-source
      SOL_IPV6.MCAST_UNBLOCK_SOURCE: *ipv6-group-source
      SOL_ICMPV6.ICMPV6_FILTER:
        doc: Choose the types of message to drop.
        args: {value: {in: icmpv6-filter, size: size}, size: i32}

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
        doc: Choose the congestion control algorithm.
        args: {value: {in: text, length: size}, size: i32}

      SOL_UDP.UDP_CORK: *number
      SOL_UDP.UDP_SEGMENT: *number
      SOL_UDP.UDP_GRO: *number

      SOL_NETLINK.NETLINK_PKTINFO: *number
      SOL_NETLINK.NETLINK_CAP_ACK: *number
      SOL_NETLINK.NETLINK_EXT_ACK: *number
      SOL_NETLINK.NETLINK_GET_STRICT_CHK: *number
      SOL_NETLINK.NETLINK_ADD_MEMBERSHIP: *number
      SOL_NETLINK.NETLINK_DROP_MEMBERSHIP: *number

      SOL_PACKET.PACKET_ADD_MEMBERSHIP: &packet-membership
        doc: Take or stop taking frames that are not for the interface's own address.
        args: {value: {in: packet-membership, size: size}, size: i32}
      SOL_PACKET.PACKET_DROP_MEMBERSHIP: *packet-membership
