version: 1
doc: What sends data out or executes code runs in lock-step; the rest is compared asynchronously.
rules:
  - tier: moderate
    why: >-
      This policy stops leaks and injected code, and only detects any other attack after its effect.
  - effects: [sends]
    tier: high
    why: Data that has left cannot be called back.
  - calls: [exit]
    tier: none
    why: As in the specs, nothing may wait for a thread's exit, since musl holds a lock across it.
