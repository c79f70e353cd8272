# The least that the checker needs, and a few definitions for the tests to refer to.
headers: [base.h, linux/mman.h, linux/net.h, linux/signal.h, linux/time.h]

enums:
  signal:
    names: [SIGKILL, SIGTERM]
  clock:
    names: [CLOCK_REALTIME]

flags:
  open-flags:
    names: [O_CREAT, O_DIRECTORY, O_NOFOLLOW, O_DIRECT, O_DSYNC, O_SYNC]
    fields: {O_ACCMODE: [O_RDONLY, O_WRONLY, O_RDWR]}
    ignored: {O_LARGEFILE: 32-bit libcs set it on every open.}

structs:
  pair:
    native: pair
    fields: {first: i32, second: i32}

calls:
  openat:
    doc: Open a file.
    args: {folder: fd, path: path, flags: open-flags}
    returns: new-fd
    effects: [opens]
    tier: moderate
    run: leader
    forms:
      open: {implies: {folder: AT_FDCWD}}

  mprotect:
    doc: Make memory executable.
    args: {address: address, length: size, protection: x32}
    returns: status
    effects: [executes-code]
    tier: high
    run: all
