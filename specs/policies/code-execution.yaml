version: 1
doc: Only what executes code runs in lock-step; every other matched call is compared asynchronously.
rules:
  - tier: moderate
    why: This policy stops injected code, and only detects any other attack after its effect.
  - calls: [copy_file_range]
    tier: high
    why: Builds ask for different amounts, and only in lock-step does the leader learn the least.
