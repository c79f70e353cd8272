# The values of socket options, for setsockopt.yaml and getsockopt.yaml.
version: 1

headers: [asm/socket.h, linux/filter.h, linux/icmpv6.h, linux/if_packet.h, linux/in.h, linux/in6.h,
          linux/ip.h, linux/netlink.h, linux/tcp.h, linux/time_types.h, linux/udp.h,
          supplement/sockets.h]

structs:
  linger:
    native: linger
    fields: {l_onoff: i32, l_linger: {type: i32, when: {l_onoff: {not: 0}}}}
  socket-time:
    native: __kernel_sock_timeval
    fields: {tv_sec: i64, tv_usec: i64}
    forms:
      __kernel_old_timeval: {}
  socket-filter-instruction:
    native: sock_filter
    fields: {code: x16, jt: u8, jf: u8, k: x32}
  icmpv6-filter:
    native: icmp6_filter
    fields: {data: {type: x32, length: 8}}

  # Callers may give only its start: a struct ip_mreq, or one address.
  ipv4-membership:
    native: ip_mreqn
    fields: {imr_multiaddr.s_addr: bytes, imr_address.s_addr: bytes, imr_ifindex: i32}
  ipv4-source-membership:
    native: ip_mreq_source
    fields: {imr_multiaddr: bytes, imr_interface: bytes, imr_sourceaddr: bytes}
  ipv6-membership:
    native: ipv6_mreq
    fields:
      ipv6mr_multiaddr: {type: bytes, from: ipv6mr_multiaddr.in6_u.u6_addr8}
      ipv6mr_ifindex: i32
  packet-membership:
    native: packet_mreq
    fields:
      mr_ifindex: i32
      mr_type: u16
      mr_alen: u16
      mr_address: {type: bytes, when: {mr_alen: {not: 0}}}
    extensible: true  # some devices have longer addresses

  ipv4-group:
    native: ipv4_group_req
    fields: &ipv4-group
      interface: u32
      group_family: {type: address-family, from: group.address.sin_family}
      group: {type: bytes, from: group.address.sin_addr.s_addr}
    unused: &rest-of-addresses {"*.*": The kernel takes only the family and the IP address.}
  ipv4-group-source:
    native: ipv4_group_source_req
    fields:
      <<: *ipv4-group
      source_family: {type: address-family, from: source.address.sin_family}
      source: {type: bytes, from: source.address.sin_addr.s_addr}
    unused: *rest-of-addresses
  ipv6-group:
    native: ipv6_group_req
    fields: &ipv6-group
      interface: u32
      group_family: {type: address-family, from: group.address.sin6_family}
      group: {type: bytes, from: group.address.sin6_addr.in6_u.u6_addr8}
    unused: *rest-of-addresses
  ipv6-group-source:
    native: ipv6_group_source_req
    fields:
      <<: *ipv6-group
      source_family: {type: address-family, from: source.address.sin6_family}
      source: {type: bytes, from: source.address.sin6_addr.in6_u.u6_addr8}
    unused: *rest-of-addresses

  # Bit-fields that share a byte go together.
  tcp-info:
    native: tcp_info
    fields:
      tcpi_state: u8
      tcpi_ca_state: u8
      tcpi_retransmits: u8
      tcpi_probes: u8
      tcpi_backoff: u8
      tcpi_options: u8
      window_scales: {type: x8, from: tcpi_snd_wscale}
      rate_flags: {type: x8, from: tcpi_delivery_rate_app_limited}
      tcpi_rto: u32
      tcpi_ato: u32
      tcpi_snd_mss: u32
      tcpi_rcv_mss: u32
      tcpi_unacked: u32
      tcpi_sacked: u32
      tcpi_lost: u32
      tcpi_retrans: u32
      tcpi_fackets: u32
      tcpi_last_data_sent: u32
      tcpi_last_ack_sent: u32
      tcpi_last_data_recv: u32
      tcpi_last_ack_recv: u32
      tcpi_pmtu: u32
      tcpi_rcv_ssthresh: u32
      tcpi_rtt: u32
      tcpi_rttvar: u32
      tcpi_snd_ssthresh: u32
      tcpi_snd_cwnd: u32
      tcpi_advmss: u32
      tcpi_reordering: u32
      tcpi_rcv_rtt: u32
      tcpi_rcv_space: u32
      tcpi_total_retrans: u32
      tcpi_pacing_rate: u64
      tcpi_max_pacing_rate: u64
      tcpi_bytes_acked: u64
      tcpi_bytes_received: u64
      tcpi_segs_out: u32
      tcpi_segs_in: u32
      tcpi_notsent_bytes: u32
      tcpi_min_rtt: u32
      tcpi_data_segs_in: u32
      tcpi_data_segs_out: u32
      tcpi_delivery_rate: u64
      tcpi_busy_time: u64
      tcpi_rwnd_limited: u64
      tcpi_sndbuf_limited: u64
      tcpi_delivered: u32
      tcpi_delivered_ce: u32
      tcpi_bytes_sent: u64
      tcpi_bytes_retrans: u64
      tcpi_dsack_dups: u32
      tcpi_reord_seen: u32
      tcpi_rcv_ooopack: u32
      tcpi_snd_wnd: u32
      tcpi_rcv_wnd: u32
      tcpi_rehash: u32
      tcpi_total_rto: u16
      tcpi_total_rto_recoveries: u16
      tcpi_total_rto_time: u32
      tcpi_received_ce: u32
      tcpi_delivered_e1_bytes: u32
      tcpi_delivered_e0_bytes: u32
      tcpi_delivered_ce_bytes: u32
      tcpi_received_e1_bytes: u32
      tcpi_received_e0_bytes: u32
      tcpi_received_ce_bytes: u32
      ecn_flags: {type: x8, from: tcpi_ecn_mode}
      tcpi_options2: bytes
    extensible: true
