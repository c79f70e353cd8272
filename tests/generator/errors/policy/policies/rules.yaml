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
  - {calls: [openat]}  # error[missing-key]: this entry needs 'tier' or 'run'
  - {calls: [openat], run: refuse}  # error[missing-why]: this changes what runs, so say 'why'
  - {calls: [openat], tier: high, errno: EPERM}
  # ^ error[bad-refusal]: 'errno' goes only with 'run: refuse'
  - {run: leader, why: All of them.}
  # ^ error[missing-key]: a refused call is allowed only by name, in 'calls'
  - {calls: [openat], run: leader, why: It runs already.}
  # ^ error[no-effect]: this changes nothing about 'openat': it is not refused...
  - {calls: [mprotect], descriptors: [socket], tier: high}
  # ^ error[no-effect]: this changes nothing about 'mprotect'...
  - {calls: [ptrace], run: leader, why: Debugging.}
  # ^ error[not-replicable]: the spec of 'ptrace' does not say how to compare and replicate it
  # A rule for everything passes over what executes code.
  - {tier: none, why: Speed.}
