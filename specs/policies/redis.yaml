version: 1
doc: What differs between builds of redis-server with different word sizes.
rules:
  - calls: [clock_gettime]
    when: {clock: {is: CLOCK_MONOTONIC_COARSE}}
    run: local
    why: jemalloc reads this clock after a number of allocations, and each build makes its own.
  - calls: [clock_gettime]
    when: {clock: {is: CLOCK_REALTIME}}
    benign: {background-threads: true}
    why: >-
      jemalloc's own thread wakes, and reads the time, whenever its build has freed enough memory.
  - calls: [write, pwritev2]
    descriptors: [socket]
    tier: high
    benign: {stream: true}
    why: Reply buffers have headers of different sizes, so long replies are split differently.
  - calls: [write]
    descriptors: [file, device]
    benign:
      texts: &word-size [["bits=64", "bits=32"], [") 64 bit", ") 32 bit"]]
    why: The log and the logo name the word size when the server starts.
  - calls: [write]
    descriptors: [socket]
    when: {fd: {is: 1}}
    benign: {texts: *word-size}
    why: A service manager takes that log through a socket. Replies to clients get no such leeway.
  - calls: [write]
    descriptors: [pipe]
    benign:
      texts: *word-size
      message: &child-report [long, long, i32, i32, i32, i32, i32]
    why: >-
      That log may go to a pipe. So does the report of the child that rewrites the append-only
      file: a native struct of two counts, a time and a fraction (two halves each), and a kind.
  - calls: [read]
    descriptors: [pipe]
    benign: {message: *child-report}
    why: Each build must get that report in its own layout.
