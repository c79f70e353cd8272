calls:
  fsync:
  # ^ error[in-process]: 'fsync' needs the outside monitor: it has the effect 'changes-files'
    <<: &call {doc: A call., returns: status, effects: [reads], tier: high, run: leader}
    effects: [changes-files]
    in-process: true
  sync:
  # ^ error[in-process]: 'sync' needs the outside monitor: it is not run by the leader alone, without a hook
    <<: *call
    run: all
    in-process: true
  dup:
  # ^ error[in-process]: 'dup' needs the outside monitor: the monitor keeps track of its result
    <<: *call
    returns: new-fd
    in-process: true
  chdir:
  # ^ error[in-process]: 'chdir' needs the outside monitor: the monitor must look at 'path'
    <<: *call
    args: {path: path}
    in-process: true
  uname:
  # ^ error[in-process]: 'uname' needs the outside monitor: it changes 'left' even if a signal interrupts it
    <<: *call
    args: {left: {inout: u32, after: always}}
    in-process: true
