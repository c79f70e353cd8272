version: 1
doc: What differs between builds of nginx with different word sizes.
rules:
  - calls: [sendmsg, recvmsg]
    descriptors: [socket]
    benign: {message: [long, i32, long, i32]}
    why: >-
      The master sends its workers a native struct of a command, a pid, a slot and a descriptor.
      Every field is compared, but its layout and padding are each build's own.
  - calls: [write]
    descriptors: [file, pipe, device]
    benign: &connection-number {counters: [": *"]}
    why: >-
      The error log numbers each connection from a counter in shared memory, and the workers of
      each variant reach it in their own order.
  - calls: [write]
    descriptors: [socket]
    when: {fd: {is: 2}}
    benign: *connection-number
    why: A service manager takes that log through a socket. Replies to clients get no such leeway.
