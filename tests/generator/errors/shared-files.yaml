calls:
  read:  # error[local-effect]: a local call can use only a descriptor or a path that is private
    doc: Read from a descriptor that only the leader has.
    args: {fd: fd}
    returns: size
    effects: [reads]
    tier: none
    run: local
    why: Speed.
