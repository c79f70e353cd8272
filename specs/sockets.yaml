# Creating and connecting sockets, as glibc does to look for a name service cache.
version: 1

headers: [linux/in.h, linux/net.h, linux/un.h, supplement/sockets.h]

enums:
  address-family:
    names: [AF_UNSPEC, AF_UNIX, AF_INET, AF_INET6, AF_NETLINK, AF_PACKET]

flags:
  socket-type:
    names: [SOCK_CLOEXEC, SOCK_NONBLOCK]
    fields: {SOCK_TYPE_MASK: [SOCK_STREAM, SOCK_DGRAM, SOCK_RAW, SOCK_SEQPACKET]}

structs:
  unix-address:
    native: sockaddr_un
    fields: {sun_family: address-family, sun_path: socket-path}
  ipv4-address:
    native: sockaddr_in
    fields: {sin_family: address-family, sin_port: bytes, sin_addr.s_addr: bytes}
    unused: {__pad: Padding that callers need not clear.}
  socket-address:
    native: sockaddr
    fields: {sa_family: address-family}
    variants:
      sa_family: {AF_UNIX: unix-address, AF_INET: ipv4-address}
    unknown: EAFNOSUPPORT

gateways:
  socketcall:
    doc: Reach any socket call through one number, with its arguments in memory.
    in-memory: true
    unknown: EINVAL

calls:
  socket:
    doc: Create a socket.
    args:
      family: address-family
      type: socket-type
      protocol: i32
    returns: new-fd
    effects: [opens]
    tier: moderate
    run: leader
    forms:
      socketcall.SYS_SOCKET: {}

  connect:
    doc: Connect a socket to an address.
    args:
      fd: fd
      address: {in: socket-address, size: address_size}
      address_size: u32
    returns: status
    effects: [sends]
    tier: high
    run: leader
    forms:
      socketcall.SYS_CONNECT: {}
