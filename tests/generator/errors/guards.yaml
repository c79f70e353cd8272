calls:
  read: &call
    doc: A call.
    args: {path: path, flags: open-flags, signal: signal, count: size, hint: {type: u32, ignored: A hint.}}
    returns: status
    effects: [reads]
    tier: high
    run: leader
  accept4:  # unknown argument
    <<: *call
    cases: [{why: A reason., when: {flag: {is: 0}}}]
    # ^ error[unknown-argument]: there is no argument 'flag'; did you mean 'flags'?
  acct:  # not compared
    <<: *call
    cases: [{why: A reason., when: {hint: {is: 0}}}]
    # ^ error[bad-guard]: 'hint' is not compared, so variants could disagree on this condition
  add_key:  # class of other type
    <<: *call
    cases: [{why: A reason., when: {count: {is: private}}}]
    # ^ error[bad-guard]: 'is: private' does not apply to this type
  adjtimex:  # pointer value
    <<: *call
    cases: [{why: A reason., when: {path: {is: 4096}}}]
    # ^ error[bad-guard]: a pointer can be tested only with 'is: 0' or 'not: 0'
  bind:  # ignored flag
    <<: *call
    cases: [{why: A reason., when: {flags: {any: O_LARGEFILE}}}]
    # ^ error[bad-guard]: 'O_LARGEFILE' is ignored, so no condition can see it
  bpf:  # field as flag
    <<: *call
    cases: [{why: A reason., when: {flags: {any: O_RDWR}}}]
    # ^ error[bad-guard]: 'O_RDWR' is not a flag; test it with 'is' or 'not'
  brk:  # enum as flag
    <<: *call
    cases: [{why: A reason., when: {signal: {all: SIGKILL}}}]
    # ^ error[bad-guard]: 'SIGKILL' is not a flag; test it with 'is' or 'not'
  capget:  # number for name
    <<: *call
    cases: [{why: A reason., when: {signal: {is: 9}}}]
    # ^ error[bad-value]: use a name from 'signal': a number differs between ABIs
  capset:  # too large
    <<: *call
    cases: [{why: A reason., when: {count: {is: 18446744073709551616}}}]
    # ^ error[bad-value]: 18446744073709551616 does not fit in 64 bits
  chdir:  # of other set
    <<: *call
    cases: [{why: A reason., when: {flags: {any: O_CREATE}}}]
    # ^ error[unknown-constant]: 'O_CREATE' is not in 'open-flags'; did you mean 'O_CREAT'?
