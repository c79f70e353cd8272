version: 1
doc: Only what executes code runs in lock-step; every other matched call is compared asynchronously.
rules:
  - tier: moderate
    why: This policy stops injected code, and only detects any other attack after its effect.
  - calls: [exit]
    tier: none
    why: As in the specs, nothing may wait for a thread's exit, since musl holds a lock across it.
