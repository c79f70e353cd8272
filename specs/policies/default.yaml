version: 1
doc: The tiers that the specs state.
rules: []
