structs:
  selected:
    native: tagged
    fields: {tag: signal, rest: bytes}
    unknown: EINVAL
    variants: {tag: {SIGKILL: pair}}
  entry:
    native: entry
    fields: {length: u16}
    record: {length: length, text: name}
  message:
    native: pair
    fields: {second: signal}
    chain: {length: first, payloads: {SIGKILL: bytes}}
    unknown: EINVAL
calls:
  accept4:  # reserved name
    <<: &call {doc: A call., returns: status, effects: [reads], tier: high, run: leader}
    args: {result: u32}  # error[duplicate-name]: the name 'result' is taken; choose another
  acct:  # too many
    <<: *call
    args: {a: u8, b: u8, c: u8, d: u8, e: u8, f: u8, g: u8, h: u8, i: u8, j: u8, k: u8, l: u8,
           m: u8, n: u8, o: u8, p: u8, q: u8}  # error[limit]: a call has at most 16 arguments
  add_key:  # unknown type
    <<: *call
    args: {flags: open-flag}
    # ^ error[unknown-type]: there is no type 'open-flag'; did you mean 'open-flags'?
  adjtimex:  # struct by value
    <<: *call
    args: {both: pair}  # error[bad-type]: 'pair' is a struct; point to it, as in {in: pair}
  bind:  # no role
    <<: *call
    args: {data: {length: 4}}
    # ^ error[bad-argument]: say what it is with type, in, out, inout, capacity or unpack
  bpf:  # two roles
    <<: *call
    args: {data: {in: pair, out: pair}}  # error[bad-argument]: 'out' does not go with 'in'
  brk:  # no length
    <<: *call
    args: {data: {in: bytes}}  # error[bad-argument]: 'bytes' needs a 'length'
  capget:  # input of result length
    <<: *call
    args: {data: {in: bytes, length: result}}
    # ^ error[bad-argument]: 'result' can measure only a plain output
  capset:  # input of result size
    <<: *call
    args: {data: {in: pair, size: result}}
    # ^ error[bad-argument]: 'result' can measure only a plain output
  chdir:  # size and length
    <<: *call
    args: {data: {in: pair, size: count, length: 2}, count: size}
    # ^ error[bad-argument]: 'size' does not go with 'length'
  chroot:  # variants without size
    <<: *call
    args: {data: {in: selected}}
    # ^ error[bad-argument]: 'selected' has no fixed size: name the argument with its 'size'
  clone:  # records of fixed length
    <<: *call
    args: {data: {out: entry}}
    # ^ error[bad-argument]: records must be an output with 'length: result'
  clone3:  # unknown length
    <<: *call
    args: {data: {in: bytes, length: cont}, count: size}
    # ^ error[unknown-argument]: there is no argument 'cont'; did you mean 'count'?
  close:  # descriptor as length
    <<: *call
    args: {data: {in: bytes, length: fd}, fd: fd}
    # ^ error[bad-argument]: 'fd' must be an integer that is compared, like size
  connect:  # capacity of input
    <<: *call
    args: {data: {in: pair}, count: {capacity: data}}
    # ^ error[bad-argument]: 'data' must be an output with 'length: result'
  dup3:  # two capacities
    <<: *call
    args: {first: {capacity: result}, second: {capacity: result}}
    # ^ error[bad-argument]: a call has one result, so only one capacity
  eventfd2:  # unbounded
    <<: *call
    args: {data: {out: bytes, length: result}}
    # ^ error[unbounded-output]: nothing bounds this output; mark its size as {capacity: data}
  execve:  # depends on class
    <<: *call
    args: {fd: fd, count: {type: size, when: {fd: {is: private}}}}
    # ^ error[bad-guard]: an argument can depend only on plain values
  execveat:  # text as output
    <<: *call
    args: {data: {out: text, length: 4}}
    # ^ error[bad-argument]: 'text' can only be read; an output is 'bytes'
  exit:  # strings with length
    <<: *call
    args: {data: {in: strings, length: 4}}
    # ^ error[bad-argument]: 'strings' ends at a null pointer, and takes no length
  fchdir:  # unknown extent
    <<: *call
    args: {data: {in: bytes, length: PATH_MAXI}}
    # ^ error[unknown-constant]: no ABI defines 'PATH_MAXI'; did you mean 'PATH_MAX'?
  fchmod:  # chain both ways
    <<: *call
    args: {data: {inout: message, size: count}, count: size}
    # ^ error[bad-argument]: a chain is either 'in' or 'out'
  fchmodat:  # chain without room
    <<: *call
    args: {data: {out: message, size: count}, count: size}
    # ^ error[bad-argument]: a chain's size is an output too: mark it as {capacity: ..., inout: size}
  fchown:  # filled bytes
    <<: *call
    args: {data: {out: bytes, length: 4, filled: count}, count: {out: u32}}
    # ^ error[bad-argument]: only an iovec is 'filled'; use 'length'
  uname:  # all or nothing, of a fixed length
    <<: *call
    args: {data: {out: bytes, length: 4, all-or-nothing: true}}
    # ^ error[bad-argument]: 'all-or-nothing' goes only with 'length: result'
  fchownat:  # filled by value
    <<: *call
    args: {data: {out: iovec, length: count, filled: count}, count: size}
    # ^ error[bad-argument]: 'count' must be like {out: u32}
  fcntl:  # room of input
    <<: *call
    args: {data: {in: pair}, room: {capacity: data, inout: u32}}
    # ^ error[bad-argument]: 'data' must be an output that 'room' measures
  flock:  # room of another
    <<: *call
    args: {data: {out: bytes, length: room}, room: {capacity: other, inout: u32}}
    # ^ error[unknown-argument]: there is no argument 'other'
    # ^ error[bad-argument]: 'room' is not this one's capacity
  fsconfig:  # input of reported length
    <<: *call
    args: {data: {in: bytes, length: count}, count: {out: u32}}
    # ^ error[bad-argument]: an output can measure only a plain output
  fsmount:  # capacity after
    <<: *call
    args: {count: {capacity: result, after: always}}
    # ^ error[bad-argument]: 'after' goes only with what is written
  fsopen:  # cookie without key
    <<: *call
    args: {data: cookie}  # error[bad-argument]: a cookie, and only a cookie, has a 'key'
  fspick:  # cookie outside struct
    <<: *call
    args: {fd: fd, data: {type: cookie, key: [fd]}}
    # ^ error[bad-argument]: a cookie is a field of an unpacked struct, with 32-bit arguments as key
  fstat:  # field outside struct
    <<: *call
    args: {count: {type: u32, field: first}}
    # ^ error[bad-argument]: 'field' is for the fields of an unpacked struct
