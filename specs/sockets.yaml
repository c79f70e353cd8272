# Creating sockets, and making and ending their connections.
version: 1

headers: [linux/net.h, supplement/sockets.h]

enums:
  shutdown-direction:
    type: i32
    names: [SHUT_RD, SHUT_WR, SHUT_RDWR]

flags:
  socket-type:
    names: [SOCK_CLOEXEC, SOCK_NONBLOCK]
    fields: {SOCK_TYPE_MASK: [SOCK_STREAM, SOCK_DGRAM, SOCK_RAW, SOCK_SEQPACKET]}
  accept-flags:
    names: [SOCK_CLOEXEC, SOCK_NONBLOCK]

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

  socketpair:
    doc: Create two sockets that are connected to each other.
    args:
      family: address-family
      type: socket-type
      protocol: i32
      ends: {out: new-fd, length: 2}
    returns: status
    effects: [opens]
    tier: moderate
    run: leader
    forms:
      socketcall.SYS_SOCKETPAIR: {}

  bind:
    doc: Give a socket its own address.
    args:
      fd: fd
      address: {in: bind-address, size: address_size, most: _K_SS_MAXSIZE}
      address_size: u32
    returns: status
    effects: [changes-files, changes-system]
    tier: high
    run: leader
    forms:
      socketcall.SYS_BIND: {}

  listen:
    doc: Let others connect to a socket.
    args:
      fd: fd
      backlog: i32
    returns: status
    effects: [changes-system]
    tier: high
    run: leader
    forms:
      socketcall.SYS_LISTEN: {}

  accept4:
    doc: Take the next connection from a listening socket.
    args:
      fd: fd
      address: {out: socket-address, size: address_size}
      address_size: {capacity: address, inout: u32, compared: true, when: {address: {not: 0}}}
      flags: accept-flags
    returns: new-fd
    effects: [opens, waits]
    tier: moderate
    run: leader
    forms:
      socketcall.SYS_ACCEPT4: {}
      accept: &no-flags {implies: {flags: 0}}
      socketcall.SYS_ACCEPT: *no-flags

  connect:
    doc: Connect a socket to an address.
    args:
      fd: fd
      address: {in: connect-address, size: address_size, most: _K_SS_MAXSIZE}
      address_size: u32
    returns: status
    effects: [sends]
    tier: high
    run: leader
    forms:
      socketcall.SYS_CONNECT: {}

  getsockname:
    doc: Read a socket's own address.
    args: &reported-address
      fd: fd
      address: {out: socket-address, size: address_size}
      address_size: {capacity: address, inout: u32, compared: true}
    returns: status
    effects: [inspects]
    tier: moderate
    run: leader
    forms:
      socketcall.SYS_GETSOCKNAME: {}

  getpeername:
    doc: Read the address that a socket is connected to.
    args: *reported-address
    returns: status
    effects: [inspects]
    tier: moderate
    run: leader
    forms:
      socketcall.SYS_GETPEERNAME: {}

  shutdown:
    doc: End one or both directions of a connection.
    args:
      fd: fd
      how: shutdown-direction
    returns: status
    effects: [sends]
    tier: high
    run: leader
    forms:
      socketcall.SYS_SHUTDOWN: {}
