calls:
  raed:  # error[unknown-syscall]: no ABI has a syscall 'raed'; did you mean 'read'?
    <<: &call {doc: A call., returns: status, effects: [reads], tier: high, run: leader}
  fsync:
    <<: *call
    forms: {fsync: {abis: [i368]}}
    # ^ error[unknown-abi]: no ABI or trait is named 'i368'; did you mean 'i386'?
  socket:
    <<: *call
    forms: {socketcall.SYS_SOCKET: {}}
    # ^ error[unknown-gateway]: 'socketcall' is not declared under 'gateways'
  bind:
    <<: *call
    forms: {socketcall.SYS_BOUND: {}}
    # ^ error[unknown-constant]: no ABI defines 'SYS_BOUND'; did you mean 'SYS_BIND'?
  close:
    <<: *call
    args: {fd: fd}
    forms: {close: {args: [fdd]}}
    # ^ error[unknown-argument]: 'close' has no argument 'fdd'; did you mean 'fd'?
  dup:
    <<: *call
    args: {fd: fd}
    forms: {dup: {args: []}}
    # ^ error[bad-form]: 'dup' must give 'fd' once: in 'args' or in 'implies'
  dup3:
    <<: *call
    args: {fd: fd}
    forms: {dup3: {args: [fd, fd]}}  # error[bad-form]: 'fd' is listed twice
  fchdir:
    <<: *call
    args: {fd: fd}
    forms: {fchdir: {scale: {fd: 2}}}  # error[bad-form]: only an integer can be scaled
  chdir:
    <<: *call
    args: {path: path}
    forms: {chdir: {as: {path: u32}}}  # error[bad-form]: 'path' has only one native shape
  chroot:
    <<: *call
    args: {path: path}
    forms: {chroot: {implies: {path: /}}}
    # ^ error[bad-form]: a pointer can be implied only as 0, or a path as ""
  flock:
    <<: *call
    args: {how: u32}
    forms: {flock: {args: [how.low, how.high]}}
    # ^ error[bad-form]: only a 64-bit argument has a '.low' and a '.high' half
  lseek:
    <<: *call
    args: {offset: offset}
    forms: {lseek: {args: [offset.low]}}
    # ^ error[bad-form]: list 'offset' whole, or both of its halves
  fallocate:  # error[bad-form]: 'fallocate' needs 8 words on i386, but a syscall has 6
    <<: *call
    args: {a: u64, b: u64, c: u64, d: u64}
  uname:
    <<: *call
    args: {both: {out: pair}}
    forms: {uname: {as: {both: long_pair}}}
    # ^ error[bad-form]: on x86_64, 'pair' has no form 'long_pair', only: pair
  times:
    <<: *call
    args: {both: {out: pair}}
    forms: {times: {args: [], returns: both.third}}
    # ^ error[bad-form]: 'both.third' is not an integer field of an output
  alarm:
    <<: *call
    args: {both: {out: pair}}
    forms: {alarm: {fills: {both: first}}}
    # ^ error[bad-form]: 'first' is not an integer field of an input
  pause:
    <<: *call
    forms: {pause: {rounds: true}}
    # ^ error[bad-form]: only a form that 'returns' seconds, which nanoseconds follow, can round
  creat:
    <<: *call
    forms: {open: {}}
    # ^ error[form-claimed-twice]: 'openat' already claims this form, at specs/base.yaml:...
  ioctl:
    <<: *call
    args: {request: command}
    # ^ error[bad-command]: 'commands' goes with an argument of type 'command'
  prctl:
    <<: *call
    unknown: EINVAL
    commands: {SIGKILL: {doc: A command.}}
    # ^ error[bad-command]: 'commands' goes with an argument of type 'command'
  fcntl:
    <<: *call
    args: {request: command}
    unknown: EINVAL
    forms: {fcntl: {args: []}}
    commands: {F_GETFD: {doc: A command.}}
    # ^ error[bad-form]: 'F_GETFD' must list 'request' in 'args'
  pselect6:
    <<: *call
    args: {a: u8, b: u8}
    forms: {pselect6: {args: [[a], [b]]}}
    # ^ error[bad-form]: only one argument can point to more arguments
  ppoll:
    <<: *call
    args: {timeout: {in: u32}}
    forms: {ppoll: {as: {timeout: milliseconds}}}
    # ^ error[bad-form]: only seconds and nanoseconds can be milliseconds
  kill:
    <<: *call
    args: {a: u8, b: u8}
    forms: {kill: {shares: {b: {with: c, bits: [SIGKILL]}}}}
    # ^ error[bad-form]: 'args' must list 'c' as one word, and not 'b'
  setsockopt:
    <<: *call
    args: {level: command, option: command}
    unknown: EINVAL
    commands: {F_GETFD: {doc: A command.}}
    # ^ error[bad-command]: give one constant for each of level.option
