rules:
  - {calls: [read], when: {count: {is: 1, not: 1}}, tier: high}
  # ^ error[case-never-matches]: no call that this rule could change meets all of these conditions
  - {calls: [read], when: {fd: {is: private}}, tier: high}
  # ^ error[case-never-matches]: no call that this rule could change meets all of these conditions
  - {calls: [read], effects: [reads], when: {count: {is: 0}}, tier: high}
  # ^ error[case-never-matches]: no call that this rule could change meets all of these conditions
  - {calls: [read], descriptors: [pipe], when: {fd: {is: socket}}, tier: high}
  # ^ error[case-never-matches]: no call that this rule could change meets all of these conditions
  - {calls: [read], when: {count: {is: 0}}, tier: high}
