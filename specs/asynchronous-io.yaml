# io_uring and the older aio. They fail as on a kernel built without them, so programs fall back.
# A refused call reads nothing, so arguments that would take types of their own are left out.
version: 1

calls:
  io_uring_setup:
    doc: Create a ring.
    returns: new-fd
    effects: [changes-descriptors]
    tier: high
    run: refuse
    errno: ENOSYS
    why: &ring Requests in a ring are syscalls that no monitor sees.

  io_uring_enter:
    doc: Submit a ring's requests, and wait for their results.
    returns: size
    effects: [sends, changes-files]
    tier: high
    run: refuse
    errno: ENOSYS
    why: *ring

  io_uring_register:
    doc: Give a ring buffers, files or settings.
    returns: i32
    effects: [changes-descriptors]
    tier: high
    run: refuse
    errno: ENOSYS
    why: *ring

  io_setup:
    doc: Create a context for requests.
    args:
      events: u32
      context: {out: ulong}
    returns: status
    effects: [changes-memory]
    tier: high
    run: refuse
    errno: ENOSYS
    why: &later The kernel would read and write a request's buffers after the call has returned.

  io_destroy:
    doc: Remove a context.
    args:
      context: address
    returns: status
    effects: [changes-memory]
    tier: high
    run: refuse
    errno: ENOSYS
    why: *later

  io_submit:
    doc: Start requests.
    returns: size
    effects: [sends, changes-files]
    tier: high
    run: refuse
    errno: ENOSYS
    why: *later

  io_cancel:
    doc: Cancel a request.
    returns: status
    effects: [changes-files]
    tier: high
    run: refuse
    errno: ENOSYS
    why: *later

  io_pgetevents:
    doc: Wait for the results of requests.
    returns: size
    effects: [waits]
    tier: high
    run: refuse
    errno: ENOSYS
    why: *later
    forms:
      io_pgetevents_time64: {}
      io_getevents: {}
