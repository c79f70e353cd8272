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
  reserved_name:
    <<: &call {doc: A call., returns: status, effects: [reads], tier: high, run: leader}
    args: {result: u32}  # error[duplicate-name]: the name 'result' is taken; choose another
  too_many:
    <<: *call
    args: {a: u8, b: u8, c: u8, d: u8, e: u8, f: u8, g: u8, h: u8, i: u8, j: u8, k: u8, l: u8,
           m: u8, n: u8, o: u8, p: u8, q: u8}  # error[limit]: a call has at most 16 arguments
  unknown_type:
    <<: *call
    args: {flags: open-flag}
    # ^ error[unknown-type]: there is no type 'open-flag'; did you mean 'open-flags'?
  struct_by_value:
    <<: *call
    args: {both: pair}  # error[bad-type]: 'pair' is a struct; point to it, as in {in: pair}
  no_role:
    <<: *call
    args: {data: {length: 4}}
    # ^ error[bad-argument]: say what it is with type, in, out, inout, capacity or unpack
  two_roles:
    <<: *call
    args: {data: {in: pair, out: pair}}  # error[bad-argument]: 'out' does not go with 'in'
  no_length:
    <<: *call
    args: {data: {in: bytes}}  # error[bad-argument]: 'bytes' needs a 'length'
  input_of_result_length:
    <<: *call
    args: {data: {in: bytes, length: result}}
    # ^ error[bad-argument]: 'result' can measure only a plain output
  input_of_result_size:
    <<: *call
    args: {data: {in: pair, size: result}}
    # ^ error[bad-argument]: 'result' can measure only a plain output
  size_and_length:
    <<: *call
    args: {data: {in: pair, size: count, length: 2}, count: size}
    # ^ error[bad-argument]: 'size' does not go with 'length'
  variants_without_size:
    <<: *call
    args: {data: {in: selected}}
    # ^ error[bad-argument]: 'selected' has no fixed size: name the argument with its 'size'
  records_of_fixed_length:
    <<: *call
    args: {data: {out: entry}}
    # ^ error[bad-argument]: records must be an output with 'length: result'
  unknown_length:
    <<: *call
    args: {data: {in: bytes, length: cont}, count: size}
    # ^ error[unknown-argument]: there is no argument 'cont'; did you mean 'count'?
  descriptor_as_length:
    <<: *call
    args: {data: {in: bytes, length: fd}, fd: fd}
    # ^ error[bad-argument]: 'fd' must be an integer that is compared, like size
  capacity_of_input:
    <<: *call
    args: {data: {in: pair}, count: {capacity: data}}
    # ^ error[bad-argument]: 'data' must be an output with 'length: result'
  two_capacities:
    <<: *call
    args: {first: {capacity: result}, second: {capacity: result}}
    # ^ error[bad-argument]: a call has one result, so only one capacity
  unbounded:
    <<: *call
    args: {data: {out: bytes, length: result}}
    # ^ error[unbounded-output]: nothing bounds this output; mark its size as {capacity: data}
  depends_on_class:
    <<: *call
    args: {fd: fd, count: {type: size, when: {fd: {is: private}}}}
    # ^ error[bad-guard]: an argument can depend only on plain values
  text_as_output:
    <<: *call
    args: {data: {out: text, length: 4}}
    # ^ error[bad-argument]: 'text' can only be read; an output is 'bytes'
  strings_with_length:
    <<: *call
    args: {data: {in: strings, length: 4}}
    # ^ error[bad-argument]: 'strings' ends at a null pointer, and takes no length
  unknown_extent:
    <<: *call
    args: {data: {in: bytes, length: PATH_MAXI}}
    # ^ error[unknown-constant]: no ABI defines 'PATH_MAXI'; check the spelling, or add its header to 'headers'
  chain_both_ways:
    <<: *call
    args: {data: {inout: message, size: count}, count: size}
    # ^ error[bad-argument]: a chain is either 'in' or 'out'
  chain_without_room:
    <<: *call
    args: {data: {out: message, size: count}, count: size}
    # ^ error[bad-argument]: a chain's size is an output too: mark it as {capacity: ..., inout: size}
  filled_bytes:
    <<: *call
    args: {data: {out: bytes, length: 4, filled: count}, count: {out: u32}}
    # ^ error[bad-argument]: only an iovec is 'filled'; use 'length'
  all_or_nothing_of_fixed_length:
    <<: *call
    args: {data: {out: bytes, length: 4, all-or-nothing: true}}
    # ^ error[bad-argument]: 'all-or-nothing' goes only with 'length: result'
  filled_by_value:
    <<: *call
    args: {data: {out: iovec, length: count, filled: count}, count: size}
    # ^ error[bad-argument]: 'count' must be like {out: u32}
  room_of_input:
    <<: *call
    args: {data: {in: pair}, room: {capacity: data, inout: u32}}
    # ^ error[bad-argument]: 'data' must be an output that 'room' measures
  room_of_another:
    <<: *call
    args: {data: {out: bytes, length: room}, room: {capacity: other, inout: u32}}
    # ^ error[bad-argument]: 'room' is not this one's capacity
  input_of_reported_length:
    <<: *call
    args: {data: {in: bytes, length: count}, count: {out: u32}}
    # ^ error[bad-argument]: an output can measure only a plain output
  capacity_after:
    <<: *call
    args: {count: {capacity: result, after: always}}
    # ^ error[bad-argument]: 'after' goes only with what is written
  cookie_without_key:
    <<: *call
    args: {data: cookie}  # error[bad-argument]: a cookie, and only a cookie, has a 'key'
  cookie_outside_struct:
    <<: *call
    args: {fd: fd, data: {type: cookie, key: [fd]}}
    # ^ error[bad-argument]: a cookie is a field of an unpacked struct, with 32-bit arguments as key
  field_outside_struct:
    <<: *call
    args: {count: {type: u32, field: first}}
    # ^ error[bad-argument]: 'field' is for the fields of an unpacked struct
