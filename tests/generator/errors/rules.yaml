calls:
  execve:  # error[code-execution]: what executes code must have 'tier: high'
    <<: &call {doc: A call., returns: status, effects: [reads], tier: high, run: leader}
    effects: [executes-code]
    tier: moderate
  execveat:
  # ^ error[code-execution]: 'hook: exec' executes code: add 'executes-code' to the effects
    <<: *call
    args: {dirfd: fd, path: path, arguments: {in: strings}, environment: {in: strings}, flags: u32}
    hook: exec
  brk:  # error[local-tier]: a local call is not compared: say 'tier: none'
    <<: *call
    run: local
  write:  # error[local-effect]: a local call has no effect outside its variant, but this one sends
    <<: *call
    effects: [sends]
    tier: none
    run: local
    why: A reason.
  dup:
  # ^ error[local-effect]: a local call can open only a path that its case requires to be private
    <<: *call
    returns: new-fd
    tier: none
    run: local
    why: A reason.
  reboot:  # error[bad-refusal]: say which 'errno' the refused call fails with
    <<: *call
    run: refuse
    why: A reason.
  sync:
    <<: *call
    errno: EPERM  # error[bad-refusal]: 'errno' goes only with 'run: refuse'
  acct:  # error[missing-why]: say 'why' it is refused or not compared
    <<: *call
    run: refuse
    errno: EPERM
  getpid:  # error[missing-why]: say 'why' it is refused or not compared
    <<: *call
    tier: none
  swapon:
    <<: *call
    run: refuse
    errno: SIGKILL  # error[unknown-constant]: 'SIGKILL' is not in 'errno'
  mremap:
  # ^ error[not-replicable]: the result holds an address, which cannot be replicated; use 'run: all'
    <<: *call
    returns: address
  fsync:
  # ^ error[not-replicable]: only the leader has shared descriptors and files; use 'run: leader'
    <<: *call
    args: {fd: fd}
    run: all
