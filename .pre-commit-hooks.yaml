- id: isocall-check
  name: isocall check
  description: Validate the specs and the policies.
  entry: isocall check
  language: python
  files: ^specs/
  pass_filenames: false

- id: isocall-drift
  name: isocall generate --check
  description: Fail if abi-db/ or generated/ does not follow from the specs.
  entry: isocall generate --check
  language: python
  files: ^(specs|abi-db|generated)/
  pass_filenames: false

- id: isocall-fmt
  name: isocall fmt
  description: Format the specs and the policies.
  entry: isocall fmt
  language: python
  files: ^specs/.*\.ya?ml$
