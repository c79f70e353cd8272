calls:
  read: &call
    doc: A call.
    args:
      size: size
      data: {out: bytes, length: size, provided: result}
      # ^ error[bad-argument]: 'provided' goes with one struct or value
    returns: status
    effects: [reads]
    tier: high
    run: leader
  write:
    <<: *call
    args:
      size: size
      data: {out: pair, provided: size}  # error[bad-argument]: 'size' must be like {out: u32}
