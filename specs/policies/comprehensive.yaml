version: 1
doc: Every matched call runs in lock-step.
rules:
  - tier: high
