version: 2  # error[version]: this isocall reads version 1, not 2
colour: red  # error[unknown-key]: unknown key 'colour'; expected one of...
headers: [../secret.h]  # error[bad-name]: '../secret.h' is not a header's path, like linux/fcntl.h
enums:
  Signals:  # error[bad-name]: 'Signals' is not a lower-case name with dashes, like open-flags
    names: [SIGKILL]
  lower-case:
    names: [sigkill]
    # ^ error[bad-name]: 'sigkill' is not the name of a kernel constant, like O_CREAT
  repeated:
    names: [SIGKILL, SIGKILL]
    # ^ error[bad-value]: 'names': ["SIGKILL","SIGKILL"] has non-unique elements
  not-a-list:
    names: SIGKILL  # error[bad-value]: 'names' must be a list
  nameless: {}  # error[missing-key]: 'nameless' needs 'names'
calls:
  read:
    doc:  # error[bad-value]: 'doc' has no value
    args:
      buffer: {out: bytes, length: 0}
      # ^ error[bad-value]: 'length': 0 is less than the minimum of 1
      count: {capacity: buffer, compared: yes}
      # ^ error[bad-value]: 'compared' must be true or false
      flags: {typ: u32}  # error[unknown-key]: unknown key 'typ'; did you mean 'type'?
    returns: ""  # error[bad-value]: 'returns' must not be empty
    effects: []  # error[bad-value]: 'effects' must not be empty
    tier: High  # error[bad-value]: 'tier' must be one of: high, moderate, none; did you mean 'high'?
    run: leader
    unknown: EINVAL  # error[missing-key]: 'unknown' needs 'commands'
  write: [fd]  # error[bad-value]: 'write' must be a mapping
  close:  # error[missing-key]: 'close' needs 'run'
    doc: Close.
    returns: status
    effects:
      - closes  # error[bad-value]: this entry must be one of: inspects...
    tier: high
