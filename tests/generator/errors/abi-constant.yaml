abis:
  other:
    target: x86_64-linux-gnu
    include: x86-linux-any
    debian: amd64
    elf-machine: EM_ABACUS  # error[unknown-constant]: other has no constant 'EM_ABACUS'
    audit-arch: AUDIT_ARCH_X86_64
