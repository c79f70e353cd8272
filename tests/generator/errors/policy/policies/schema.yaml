rules:
  - {when: {flags: {any: O_CREAT}}, tier: high}  # error[missing-key]: 'when' needs 'calls'
  - {tier: high, run: all}  # error[bad-value]: 'run' must be one of: refuse, leader, local
