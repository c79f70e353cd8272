rules:
  - {calls: [opnat], tier: high}
  # ^ error[unknown-call]: there is no call 'opnat'; did you mean 'openat'?
  - {calls: [open], tier: high}
  # ^ error[unknown-call]: there is no call 'open'; it is a form of 'openat'
  - {calls: [openat], tier: none}  # error[missing-why]: this lowers a tier, so say 'why'
  - {calls: [openat], when: {mode: {is: 0}}, tier: high}
  # ^ error[unknown-argument]: there is no argument 'mode'; did you mean 'folder'?
  - {calls: [mprotect], tier: moderate, why: Speed.}
  # ^ error[code-execution]: no policy can lower 'mprotect' where it executes code
  - {effects: [executes-code], tier: none, why: Speed.}
  # ^ error[code-execution]: no policy can lower 'mprotect' where it executes code
  # A rule for everything passes over what executes code.
  - {tier: none, why: Speed.}
