version: 1
doc: What differs between builds of redis-server with different word sizes.
rules:
  - calls: [clock_gettime]
    when: {clock: {is: CLOCK_MONOTONIC_COARSE}}
    run: local
    why: jemalloc reads this clock after a number of allocations, and each build makes its own.
  - calls: [clock_gettime]
    benign: {background-threads: true}
    why: >-
      jemalloc's own thread wakes, and reads the time, whenever its build has freed enough memory.
  - calls: [write, pwritev2]
    descriptors: [socket]
    tier: high
    benign: {stream: true}
    why: Reply buffers have headers of different sizes, so long replies are split differently.
  - calls: [write]
    descriptors: [file, pipe, socket, device]
    benign: {texts: [["bits=64", "bits=32"], [") 64 bit", ") 32 bit"]]}
    why: The log names the word size when the server starts.
