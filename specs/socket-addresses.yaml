# Socket addresses, by family. Ports and IP addresses are bytes: they are in network order.
version: 1

headers: [linux/if_packet.h, linux/in.h, linux/in6.h, linux/netlink.h, linux/un.h,
          supplement/sockets.h]

enums:
  address-family:
    names: [AF_UNSPEC, AF_UNIX, AF_INET, AF_INET6, AF_NETLINK, AF_PACKET, AF_VSOCK]

structs:
  # Where a message goes, and any address that the kernel reports.
  socket-address:
    native: sockaddr
    fields: {sa_family: address-family}
    variants:
      sa_family: &families
        AF_UNSPEC: unlabelled-address
        AF_UNIX: unix-address
        AF_INET: ipv4-address
        AF_INET6: ipv6-address
        AF_NETLINK: netlink-address
        AF_PACKET: packet-address
        AF_VSOCK: vsock-address
    unknown: EAFNOSUPPORT

  # The kernel reads less of some families when it binds or connects.
  bind-address:
    native: sockaddr
    fields: {sa_family: address-family}
    variants:
      sa_family: {<<: *families, AF_PACKET: packet-binding}
    unknown: EAFNOSUPPORT
  connect-address:
    native: sockaddr
    fields: {sa_family: address-family}
    variants:
      sa_family: {<<: *families, AF_UNSPEC: no-address}
    unknown: EAFNOSUPPORT

  no-address:
    native: sockaddr
    fields: {sa_family: address-family}
  # UDP, raw and packet sockets take AF_UNSPEC for their own family, so every byte counts.
  unlabelled-address:
    native: sockaddr
    fields: {sa_family: address-family}
    extensible: true
  unix-address:
    native: sockaddr_un
    fields: {sun_family: address-family, sun_path: socket-path}
  ipv4-address:
    native: sockaddr_in
    fields: {sin_family: address-family, sin_port: bytes, sin_addr.s_addr: bytes}
    unused: {__pad: Padding that callers need not clear.}
  ipv6-address:
    native: sockaddr_in6
    fields:
      sin6_family: address-family
      sin6_port: bytes
      sin6_flowinfo: bytes
      sin6_addr: {type: bytes, from: sin6_addr.in6_u.u6_addr8}
      sin6_scope_id: u32
  netlink-address:
    native: sockaddr_nl
    fields: {nl_family: address-family, nl_pid: u32, nl_groups: x32}
    unused: {nl_pad: Padding that callers need not clear.}
  packet-address:
    native: sockaddr_ll
    fields:
      sll_family: address-family
      sll_protocol: bytes
      sll_ifindex: i32
      sll_hatype: {type: u16, ignored: Only the kernel fills it in.}
      sll_pkttype: {type: u8, ignored: Only the kernel fills it in.}
      sll_halen: u8
      sll_addr: bytes
    extensible: true  # some devices have longer addresses
  packet-binding:
    native: sockaddr_ll
    fields: {sll_family: address-family, sll_protocol: bytes, sll_ifindex: i32}
    unused: {"sll_*": A binding is to a protocol and an interface alone.}
  vsock-address:
    native: sockaddr_vm
    fields: {svm_family: address-family, svm_port: u32, svm_cid: u32, svm_flags: x8}
    unused: {svm_reserved1: The kernel ignores it., svm_zero: The kernel ignores it.}
