# The ABIs that isocall translates between. A constant's canonical value is its value on the
# first ABI here that defines it, so append new ABIs at the end.
version: 1

headers: [asm/unistd.h, linux/audit.h, linux/elf-em.h, linux/fcntl.h, linux/filter.h,
          linux/limits.h, linux/seccomp.h, linux/uio.h, supplement.h]

abis:
  x86_64:
    target: x86_64-linux-gnu
    include: x86-linux-any
    debian: amd64
    elf-machine: EM_X86_64
    audit-arch: AUDIT_ARCH_X86_64
    processor: {isa: x86, arguments: "rdi, rsi, rdx, rcx, r8, r9", return-address: the stack}
    foreign-numbers: __X32_SYSCALL_BIT
    traits: [clone-tls-last]

  i386:
    target: i386-linux-gnu
    include: x86-linux-any
    debian: i386
    elf-machine: EM_386
    audit-arch: AUDIT_ARCH_I386
    processor: {isa: x86, arguments: the stack, return-address: the stack}
    service-syscalls: {mmap: mmap2}
    traits: [16-bit-ids, mmap-in-memory, select-in-memory]

  aarch64:
    target: aarch64-linux-gnu
    include: aarch64-linux-any
    debian: arm64
    elf-machine: EM_AARCH64
    audit-arch: AUDIT_ARCH_AARCH64
    processor: {isa: A64, arguments: x0 to x7, return-address: x30}

  arm:
    target: armv7-linux-gnueabihf
    include: arm-linux-any
    debian: armhf
    elf-machine: EM_ARM
    audit-arch: AUDIT_ARCH_ARM
    processor: {isa: A32 and T32, arguments: r0 to r3, return-address: r14}
    syscall-prefixes: [__NR_, __ARM_NR_]
    even-register-pairs: true
    service-syscalls: {mmap: mmap2}
    traits: [16-bit-ids, marked-ipc-commands]

  riscv64:
    target: riscv64-linux-gnu
    include: riscv-linux-any
    debian: riscv64
    elf-machine: EM_RISCV
    audit-arch: AUDIT_ARCH_RISCV64
    processor: {isa: RISC-V, arguments: a0 to a7, return-address: ra}

  s390x:
    target: s390x-linux-gnu
    include: s390x-linux-any
    debian: s390x
    elf-machine: EM_S390
    audit-arch: AUDIT_ARCH_S390X
    processor: {isa: z/Architecture, arguments: r2 to r6, return-address: r14}
    traits: [mmap-in-memory, clone-stack-first, five-argument-ipc, narrow-ustat]

services:
  close: Drops a descriptor that the variant must not keep.
  fcntl: Moves a private descriptor out of the way of the shared numbers.
  execve: Runs the variant's own build of a program, through its own loader.
  openat: Opens a follower's own descriptor of a file that the leader maps.
  memfd_create: Holds a remote follower's copy of a file that the leader maps.
  socketpair: Opens the way on which a variant gets the in-process monitor's memory.
  recvmsg: Takes the descriptors of that memory.
  futex: Lets the in-process monitor sleep until its twin has something to say.
  wait4: Reaps a follower's children.
  rt_sigsuspend: Lets a follower take a signal under the mask of a call that it skips.
  mmap: Reserves the addresses that belong to other variants.
  mseal: Keeps a variant from undoing that.
  mremap: Moves a new program into its variant's own addresses.
  prctl: Tells the kernel where that program's heap and arguments are now.
