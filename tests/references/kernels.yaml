# Where the kernel's source describes each ABI: its folder under arch/, its syscall table, the
# rows of that table which count, and the options in its Kconfig that change a prototype.

x86_64:
  arch: x86
  table: arch/x86/entry/syscalls/syscall_64.tbl
  rows: [common, "64"]
  options: []

i386:
  arch: x86
  table: arch/x86/entry/syscalls/syscall_32.tbl
  rows: [i386]
  options: [ARCH_SPLIT_ARG64, CLONE_BACKWARDS, HAVE_UID16, OLD_SIGACTION, OLD_SIGSUSPEND3]

aarch64:
  arch: arm64
  table: scripts/syscall.tbl
  rows: [common, "64", renameat, rlimit, memfd_secret]
  options: [CLONE_BACKWARDS]

arm:
  arch: arm
  table: arch/arm/tools/syscall.tbl
  rows: [common, eabi]
  options: [CLONE_BACKWARDS, HAVE_UID16, OLD_SIGACTION, OLD_SIGSUSPEND3]

riscv64:
  arch: riscv
  table: scripts/syscall.tbl
  rows: [common, "64", riscv, rlimit, memfd_secret]
  options: [CLONE_BACKWARDS]

s390x:
  arch: s390
  table: arch/s390/kernel/syscalls/syscall.tbl
  rows: [common, "64"]
  options: [OLD_SIGACTION, OLD_SIGSUSPEND3]
