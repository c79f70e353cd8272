structs:
  absent:
    native: absent
    # ^ error[unknown-struct]: no ABI defines struct absent; check the spelling, or add its header to 'headers'
    fields: {first: i32}
  too-large:
    native: huge  # error[limit]: struct huge on x86_64 is larger than 4096 bytes
    fields: {data: bytes}
  misspelt:
    native: pair
    # ^ error[unknown-field]: struct pair on x86_64 has no field 'secnd'; did you mean 'second'?
    fields: {first: i32, secnd: i32}
  incomplete:
    native: pair
    # ^ error[unmapped-field]: struct pair on x86_64 also has 'second'; give it a type, or a reason under 'unused'
    fields: {first: i32}
  array-as-number:
    native: tagged
    # ^ error[bad-field]: 'rest' of struct tagged on x86_64 has 6 bytes, which 'u64' cannot hold
    fields: {tag: u16, rest: u64}
  form-with-other-field:
    native: pair
    fields: {first: i32, second: i32}
    forms:
      long_pair: {fields: {third: second}}
      # ^ error[unknown-field]: 'form-with-other-field' has no field 'third'
  implied-bytes:
    native: tagged
    fields: {tag: u16, rest: bytes}
    forms:
      narrow_only: {implies: {rest: 0}}
      # ^ error[bad-form]: only a number can be implied; list it under 'lacks'
  narrow-only:
    native: narrow_only
    fields: {tag: u16}
  selected-by-number:
    native: tagged
    fields: {tag: u16, rest: bytes}
    unknown: EINVAL
    variants:
      tag: {SIGKILL: pair}  # error[bad-field]: 'tag' must be the first field, and an enum
  selected-by-stranger:
    <<: &tagged {native: tagged, fields: {tag: signal, rest: bytes}}
    unknown: EINVAL
    variants:
      tag: {SIGINT: pair}
      # ^ error[unknown-constant]: 'SIGINT' is not in 'signal'; did you mean 'SIGTERM'?
  variant-of-some-abis:
    <<: *tagged
    unknown: EINVAL
    variants:
      tag: {SIGKILL: narrow-only}  # error[bad-type]: a variant must be a struct that every ABI has
  own-variant:
    <<: *tagged
    unknown: EINVAL
    variants:
      tag: {SIGKILL: own-variant}  # error[bad-type]: a variant cannot have variants of its own
  variants-without-errno:
    native: tagged
    # ^ error[missing-key]: 'unknown' goes with 'variants' or 'chain': the errno for any other
    fields: {tag: signal, rest: bytes}
    variants: {tag: {SIGKILL: pair}}
  two-shapes:
    <<: *tagged
    record: {length: tag, text: rest}
    extensible: true  # error[bad-field]: 'extensible' does not go with 'record'
  array-of-bytes:
    native: tagged
    fields: {tag: u16, rest: {type: bytes, length: 6}}
    # ^ error[bad-field]: only an array of numbers has a 'length'
  bytes-in-halves:
    native: pair
    fields: {both: {type: bytes, from: {low: first, high: second}}}
    # ^ error[bad-field]: 'bytes' comes from one native field
  scaled-bytes:
    <<: *tagged
    forms: {tagged: {fields: {rest: {from: rest, scale: 2}}}}
    # ^ error[bad-field]: 'rest' is not a number
  trailer-without-record:
    <<: *tagged
    forms: {tagged: {trailer: tag}}  # error[bad-field]: a trailer is a one-byte field of a record
  array-as-unit:
    native: tagged  # error[bad-field]: 'rest' of struct tagged on x86_64 is not a number
    fields: {tag: u16}
    unit: {field: rest, counts: [tag]}
  chain-selected-by-bytes:
    native: tagged
    fields: {rest: bytes}
    chain: {length: tag, payloads: {SIGKILL: bytes}}
    # ^ error[bad-field]: a chain's header has one or two compared numbers
    unknown: EINVAL
  payload-with-two-selectors:
    native: pair
    fields: {second: signal}
    chain: {length: first, payloads: {SIGKILL.SIGTERM: bytes}}
    # ^ error[bad-field]: give one constant for each of second
    unknown: EINVAL
