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
  - {calls: [openat]}  # error[missing-key]: this entry needs 'tier', 'run' or 'benign'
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
  - {calls: [openat], run: local, why: Speed.}
  # ^ error[local-effect]: 'openat' cannot be local: it reaches outside its variant
  - {run: local, why: Speed.}  # error[local-tier]: name the 'calls' to make local, with no 'tier'
  - {calls: [openat], benign: {background-threads: true}, why: Speed.}
  # ^ error[local-effect]: 'openat' cannot be local: it reaches outside its variant
  - {calls: [openat], benign: {counters: ["id="]}, why: Noise.}
  # ^ error[bad-value]: 'openat' has no single buffer of bytes
  - {calls: [openat], benign: {arguments: [path]}}
  # ^ error[missing-why]: this compares less, so say 'why'
  - {calls: [openat], benign: {arguments: [pth]}, why: Noise.}
  # ^ error[unknown-argument]: 'openat' has no argument 'pth'; did you mean 'path'?
  - {calls: [openat], benign: {texts: [[long, longer]]}, why: Noise.}
  # ^ error[bad-value]: the two texts must have the same length, of at most 63 bytes
  - {calls: [openat], benign: {stream: true}, why: Noise.}
  # ^ error[bad-value]: 'openat' cannot be cut short
  - {calls: [openat], benign: {message: [long]}, why: Noise.}
  # ^ error[bad-value]: 'openat' moves no bytes
  - {calls: [mprotect], benign: {arguments: [length]}, why: Noise.}
  # ^ error[code-execution]: all of 'mprotect' is compared where it executes code
  # A rule for everything passes over what executes code.
  - {tier: none, why: Speed.}
