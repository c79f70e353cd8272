enums:
  count: {names: [SIGKILL]}  # error[duplicate-name]: the name 'count' is taken in C; choose another

structs:
  keyword:
    native: pair
    fields:
      default: {type: i32, from: first}  # error[duplicate-name]: the name 'default' is taken in C...
      second: i32
  twins:
    native: pair
    fields:
      a.b: {type: i32, from: first}
      a_b: {type: i32, from: second}  # error[duplicate-name]: 'a_b' and 'a.b' are one name in C

gateways:
  socketcall: {doc: Unused., unknown: ENOPE}  # error[unknown-constant]: 'ENOPE' is not in 'errno'...

calls:
  read: &call
    doc: A call.
    args: {fd: fd, small: u8}
    returns: status
    effects: [reads]
    tier: high
    run: leader
    cases:
      - {when: {small: {is: 300}}, why: A case.}  # error[bad-value]: 'u8' cannot hold 300
  write:
    <<: *call
    cases: []
    forms:
      dup: {implies: {small: -1}}  # error[bad-value]: 'u8' cannot hold -1
  close:
    <<: *call
    cases:
      - {when: {fd: {is: socket}}, why: A case.}
      # ^ error[bad-guard]: a descriptor's class can be tested only after the last local case
      - {when: {fd: {is: private}}, run: local, tier: none, why: A case.}
