structs:
  selected:
    native: tagged
    fields: {tag: signal, rest: bytes}
    variants: {tag: {SIGKILL: pair}}
  entry:
    native: entry
    fields: {length: u16}
    record: {length: length, text: name}
calls:
  reserved_name:
    <<: &call {doc: A call., returns: status, effects: [reads], tier: high, run: leader}
    args: {result: u32}  # error[duplicate-name]: the name 'result' is taken; choose another
  too_many:
    <<: *call
    args: {a: u8, b: u8, c: u8, d: u8, e: u8, f: u8, g: u8, h: u8, i: u8}
    # ^ error[limit]: a call has at most 8 arguments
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
    # ^ error[bad-argument]: say what it is with type, in, out, inout or capacity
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
    # ^ error[bad-argument]: an input cannot depend on the result
  size_and_length:
    <<: *call
    args: {data: {in: pair, size: count, length: 2}, count: size}
    # ^ error[bad-argument]: 'size' measures one struct; use 'length'
  variants_without_size:
    <<: *call
    args: {data: {in: selected}}
    # ^ error[bad-argument]: 'selected' has variants: give it 'in' and 'size'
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
