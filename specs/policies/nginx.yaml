version: 1
doc: What differs between builds of nginx with different word sizes.
rules:
  - calls: [sendmsg, recvmsg]
    descriptors: [socket]
    benign: {message: [long, i32, long, i32]}
    why: >-
      The master sends its workers a native struct of a command, a pid, a slot and a descriptor.
      Every field is compared, but its layout and padding are each build's own.
