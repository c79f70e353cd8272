calls:
  sync:
  # ^ error[proxy]: 'proxy: transfer' needs 'run: leader', without a hook
    <<: &call {doc: A call., returns: status, effects: [reads], tier: high, run: leader}
    run: all
    proxy: transfer
  fsync:
  # ^ error[proxy]: 'proxy: transfer' needs one descriptor and a buffer of bytes
    <<: *call
    args: {fd: fd}
    proxy: transfer
  fdatasync:
  # ^ error[proxy]: 'proxy: events' needs one descriptor and an output of epoll-event
    <<: *call
    args: {fd: fd}
    proxy: events
  sched_yield:
  # ^ error[proxy]: 'proxy: clock' needs a clock and an output of timespec
    <<: *call
    proxy: clock
