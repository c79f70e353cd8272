# Waiting for any of several descriptors.
version: 1

headers: [asm/poll.h, linux/eventpoll.h]

enums:
  epoll-change:
    type: i32
    names: [EPOLL_CTL_ADD, EPOLL_CTL_DEL, EPOLL_CTL_MOD]

flags:
  poll-events:
    type: u16
    names: [POLLIN, POLLPRI, POLLOUT, POLLERR, POLLHUP, POLLNVAL, POLLRDNORM, POLLRDBAND,
            POLLWRNORM, POLLWRBAND, POLLMSG, POLLRDHUP]
  epoll-events:
    names: [EPOLLIN, EPOLLPRI, EPOLLOUT, EPOLLERR, EPOLLHUP, EPOLLNVAL, EPOLLRDNORM, EPOLLRDBAND,
            EPOLLWRNORM, EPOLLWRBAND, EPOLLMSG, EPOLLRDHUP, EPOLLEXCLUSIVE, EPOLLWAKEUP,
            EPOLLONESHOT, EPOLLET]
  epoll-flags:
    names: [EPOLL_CLOEXEC]

structs:
  poll-entry:
    native: pollfd
    fields:
      fd: fd
      events: poll-events
      revents: {type: poll-events, ignored: The kernel only writes it.}
  epoll-event:
    native: epoll_event
    fields: {events: epoll-events, data: cookie}

calls:
  ppoll:
    doc: Wait until a descriptor in a list is ready.
    args:
      entries: {inout: poll-entry, length: count, after: always}
      count: u32
      timeout: &remaining {inout: timespec, after: always}
      mask: {in: wait-mask}
      mask_size: &mask-size {type: size, when: {mask: {not: 0}}}
    returns: size
    effects: [waits]
    tier: moderate
    run: leader
    forms:
      ppoll: {as: {timeout: __kernel_old_timespec}}
      ppoll_time64: {}
      poll: {implies: {mask: 0, mask_size: 0}, as: {timeout: milliseconds}}
      pause: {implies: {entries: 0, count: 0, timeout: 0, mask: 0, mask_size: 0}}

  pselect6:
    doc: Wait until a descriptor in one of three sets is ready.
    args:
      count: i32
      readable: &descriptor-set {inout: bits, length: count}
      writable: *descriptor-set
      exceptional: *descriptor-set
      timeout: *remaining
      mask: {in: wait-mask}
      mask_size: *mask-size
    returns: size
    effects: [waits]
    tier: moderate
    run: leader
    forms:
      pselect6_time64: &pselect
        args: [count, readable, writable, exceptional, timeout, [mask, mask_size]]
      pselect6: {<<: *pselect, as: {timeout: __kernel_old_timespec}}
      _newselect: &select {implies: {mask: 0, mask_size: 0}, as: {timeout: __kernel_old_timeval}}
      select:
        - {<<: *select, abis: [select-in-memory], in-memory: true}
        - *select

  epoll_create1:
    doc: Create a set of descriptors to wait for.
    args:
      flags: epoll-flags
    returns: new-fd
    effects: [changes-descriptors]
    tier: moderate
    run: leader
    forms:
      epoll_create:
        args: [size]
        implies: {flags: 0}
        unused: {size: A hint that the kernel ignores.}

  epoll_ctl:
    doc: Add a descriptor to a set, change what it is watched for, or remove it.
    args:
      epoll: fd
      change: epoll-change
      fd: fd
      event:
        unpack: epoll_event
        when: {change: {not: EPOLL_CTL_DEL}}
        fields:
          events: epoll-events
          data: {type: cookie, key: [epoll, fd]}
    returns: status
    effects: [changes-descriptors]
    tier: moderate
    run: leader

  epoll_pwait2:
    doc: Wait until a descriptor in a set is ready.
    args:
      epoll: fd
      events: {out: epoll-event, length: result}
      count: {capacity: events, type: i32}
      timeout: {in: timespec}
      mask: {in: wait-mask}
      mask_size: *mask-size
    returns: size
    effects: [waits]
    tier: moderate
    run: leader
    in-process: true
    proxy: events
    forms:
      epoll_pwait: {as: {timeout: milliseconds}}
      epoll_wait: {implies: {mask: 0, mask_size: 0}, as: {timeout: milliseconds}}
