# Local cases with every kind of condition, on flags that differ between ABIs.
calls:
  read: &call
    doc: Each operator on flags.
    args: {flags: open-flags, count: size}
    returns: status
    effects: [changes-memory]
    tier: high
    run: leader
    cases:
      - {when: {flags: {all: [O_DIRECTORY, O_CREAT]}}, why: It comes before a local case.}
      - &local {when: {flags: {any: [O_DIRECTORY, O_DIRECT]}}, tier: none, run: local, why: A test.}
      - {<<: *local, when: {flags: {only: [O_NOFOLLOW, O_SYNC]}, count: {not: [0, 7]}}}
      - {<<: *local, when: {flags: {is: O_RDWR, none: [O_SYNC]}}}
  write:
    <<: *call
    doc: Signed, narrow and wide numbers.
    args: {small: i16, word: long, byte: u8, wide: u64}
    cases:
      - {<<: *local, when: {small: {is: [-1, 5]}, word: {not: -2}}}
      - {<<: *local, when: {byte: {is: [3, 255]}}}
      - {<<: *local, when: {word: {is: [-1, 0x100000001]}}}
      - {<<: *local, when: {wide: {is: [1, 0x200000001]}}}
  close:
    <<: *call
    doc: A case that only the engine can decide comes first.
    args: {fd: fd, count: u32}
    cases:
      - {when: {fd: {is: private}, count: {is: 1}}, why: It comes before a local case.}
      - {<<: *local, when: {count: {is: [1, 2]}}}
  dup3:
    <<: *call
    doc: Implied, scaled, narrowed and conditional arguments.
    args:
      flags: open-flags
      count: u64
      extra: {type: u32, when: {flags: {any: [O_CREAT]}}}
    cases:
      - {when: {extra: {is: 0}, flags: {any: [O_DSYNC]}}, why: It comes before a local case.}
      - {<<: *local, when: {count: {is: 8}}}
      - {<<: *local, when: {flags: {any: [O_DIRECTORY]}}}
    forms:
      dup: {implies: {flags: [O_DIRECTORY]}}
      fsync: {implies: {flags: [O_CREAT]}, scale: {count: 8}}
      fdatasync: {as: {count: u16}}
  fcntl:
    <<: *call
    doc: A local command beside a shared one.
    args: {command: command}
    cases: []
    unknown: EINVAL
    commands:
      F_GETFD: {doc: Shared.}
      F_SETFD:
        doc: Local at times.
        args: {pointer: address}
        cases: [{<<: *local, when: {pointer: {is: 0}}}]
      F_GETFL: {doc: Local., tier: none, run: local, why: A test.}
  pselect6:
    <<: *call
    doc: Arguments that share a word, or lie in memory.
    args: {flags: x32, low: x32, far: u32, number: i32}
    cases:
      - {when: {number: {is: negative}, flags: {is: 2}}, why: It comes before a local case.}
      - {<<: *local, when: {flags: {is: [1, 2, 0x200]}}}
      - {<<: *local, when: {far: {is: 1}}}
    forms:
      pselect6: {args: [flags, number, [far]], shares: {low: {with: flags, bits: [O_ACCMODE]}}}
      ppoll: {}
  setsockopt:
    <<: *call
    doc: Two selectors, one of which shares its word.
    args: {level: command, option: command, extra: x32}
    cases: []
    unknown: EINVAL
    forms:
      setsockopt: {shares: {extra: {with: option, bits: [O_CREAT]}}}
      getsockopt: {marked: O_DIRECTORY}
    commands:
      F_GETFD.F_SETFD: {doc: Shared.}
      F_GETFD.F_GETFL: {doc: Local., tier: none, run: local, why: A test.}
