rules:
  - {calls: [openat]}  # error[missing-key]: this entry needs 'tier'
  - {when: {flags: {any: O_CREAT}}, tier: high}  # error[missing-key]: 'when' needs 'calls'
  - {tier: high, run: local}  # error[unknown-key]: unknown key 'run'; expected one of...
