abis:
  other:
    target: abacus-linux-gnu  # error[headers]: clang does not know the target 'abacus-linux-gnu'
    include: x86-linux-any
    debian: amd64
    elf-machine: EM_386
    audit-arch: AUDIT_ARCH_X86_64
