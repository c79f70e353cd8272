calls:
  read:
    <<: &call {doc: A call., returns: status, effects: [reads], tier: high, run: leader}
    args: {both: {unpack: absent, fields: {first: i32}}}
    # ^ error[unknown-struct]: no ABI defines struct absent; check the spelling, or add its header to 'headers'
  write:
    <<: *call
    args: {both: {unpack: narrow_only, fields: {tag: u16}}}
    # ^ error[unknown-struct]: x86_64 has no struct narrow_only
  readv:
    <<: *call
    args: {both: {unpack: huge, fields: {data: address}}}
    # ^ error[limit]: an unpacked struct has at most 256 bytes
  writev:
    <<: *call
    args: {both: {unpack: pair, fields: {first: i32}}}
    # ^ error[unmapped-field]: struct pair on x86_64 also has 'second'; give it a type, or a reason under 'unused'
  fsync:
    <<: *call
    args: {both: {unpack: pair, fields: {first: i32, third: i32}}}
    # ^ error[unknown-field]: struct pair on x86_64 has no field 'third'
  flock:
    <<: *call
    args: {both: {unpack: tagged, fields: {tag: u16, rest: u64}}}
    # ^ error[bad-field]: 'rest' is neither a number nor a pointer; is it 'inline'?
  accept4:  # nested
    <<: *call
    args: {both: {unpack: pair, fields: {first: {unpack: pair, fields: {second: i32}}}}}
    # ^ error[bad-argument]: a field cannot be unpacked in turn
  acct:  # inline number
    <<: *call
    args: {both: {unpack: pair, fields: {first: {type: i32, inline: true}}}}
    # ^ error[bad-argument]: a plain value is always inline
  add_key:  # size and length
    <<: *call
    args: {both: {unpack: pair, fields: {first: i32}, size: n, length: n}, n: size}
    # ^ error[bad-argument]: 'length' does not go with 'size'
  adjtimex:  # size in itself
    <<: *call
    args: {both: {unpack: pair, fields: {first: i32}, size: first}}
    # ^ error[bad-argument]: 'size' must name an argument of the call
  bind:  # two cookies
    <<: *call
    args:
      fd: fd
      both: {unpack: pair, fields: {first: &cookie {type: cookie, key: [fd]}, second: *cookie}}
      # ^ error[bad-argument]: a call has one cookie
