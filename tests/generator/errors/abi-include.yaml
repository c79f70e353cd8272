abis:
  other:
    target: x86_64-linux-gnu
    include: abacus-linux-any
    # ^ error[headers]: the kernel headers have no folder 'abacus-linux-any'
    debian: amd64
    elf-machine: EM_386
    audit-arch: AUDIT_ARCH_X86_64
