calls:
  ptrace:
    doc: Control another process.
    returns: long
    effects: [changes-process]
    tier: high
    run: refuse
    errno: EPERM
    why: It could control a monitor.
