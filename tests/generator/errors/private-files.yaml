private-files:
  - paths: ["lib/*"]  # error[bad-path]: a pattern must be absolute, with balanced, flat braces
    from: root
    why: A reason.
  - paths: ["/lib/{a,b"]  # error[bad-path]: a pattern must be absolute, with balanced, flat braces
    from: root
    why: A reason.
  - paths: ["/lib/{a,{b,c}}"]
  # ^ error[bad-path]: a pattern must be absolute, with balanced, flat braces
    from: root
    why: A reason.
  - paths: ["/{a,b}{a,b}{a,b}{a,b}{a,b}{a,b}{a,b}{a,b}{a,b}{a,b}{a,b}"]
  # ^ error[limit]: this expands to more than 1024 patterns
    from: root
    why: A reason.
  - paths: ["/long/long/long/long/long/long/long/long/long/long/long/long/long/long/long/long/long/long/long/long/long/long/long/long/long/long/"]
  # ^ error[limit]: a pattern has at most 123 bytes
    from: root
    why: A reason.
  - paths: [/proc/cpuinfo]
    from: machine
    with: vax  # error[unknown-abi]: there is no ABI 'vax'
    why: A reason.
