# Calls that would reach around the monitor: into another process, the kernel or the hardware.
# A refused call reads nothing, so arguments that would take types of their own are left out.
version: 1

calls:
  ptrace:
    doc: Inspect or control another process.
    args:
      request: long
      pid: pid
      address: address
      data: address
    returns: long
    effects: [changes-process, executes-code]
    tier: high
    run: refuse
    errno: EPERM
    why: &reaches-in The other process could be a monitor or another variant.

  process_vm_readv:
    doc: Read another process's memory.
    returns: size
    effects: [reads]
    tier: high
    run: refuse
    errno: EPERM
    why: *reaches-in

  process_vm_writev:
    doc: Write another process's memory.
    returns: size
    effects: [changes-process]
    tier: high
    run: refuse
    errno: EPERM
    why: *reaches-in

  process_madvise:
    doc: Give advice about another process's memory.
    returns: size
    effects: [changes-process]
    tier: high
    run: refuse
    errno: EPERM
    why: *reaches-in

  pidfd_getfd:
    doc: Copy another process's descriptor.
    args:
      pidfd: fd
      target: i32
      flags: x32
    returns: new-fd
    effects: [changes-descriptors]
    tier: high
    run: refuse
    errno: EPERM
    why: *reaches-in

  userfaultfd:
    doc: Create a descriptor that handles page faults.
    args:
      flags: x32
    returns: new-fd
    effects: [changes-memory]
    tier: high
    run: refuse
    errno: EPERM
    why: Its owner could change memory between the comparison of a call and its run.

  bpf:
    doc: Load a program into the kernel, or use one of its maps.
    returns: i32
    effects: [executes-code, changes-system]
    tier: high
    run: refuse
    errno: EPERM
    why: A program in the kernel can read and write any process, and its maps are shared memory.

  perf_event_open:
    doc: Count or sample what a process or a processor does.
    returns: new-fd
    effects: [inspects]
    tier: high
    run: refuse
    errno: EACCES
    why: Samples show the addresses and registers of any process, through shared memory.

  kexec_load:
    doc: Load a kernel from memory, to start later.
    returns: status
    effects: [executes-code, changes-system]
    tier: high
    run: refuse
    errno: EPERM
    why: The image is for one ISA and lies behind nested pointers. kexec_file_load takes a file.

  modify_ldt:
    doc: Read or change the process's segment descriptors.
    returns: i32
    effects: [changes-process, executes-code]
    tier: high
    run: refuse
    errno: ENOSYS
    why: &other-mode It lets code run in a mode of the processor that is not the ABI of the variant.

  vm86:
    doc: Run code in virtual 8086 mode.
    returns: i32
    effects: [executes-code]
    tier: high
    run: refuse
    errno: ENOSYS
    why: *other-mode

  vm86old:
    doc: Run code in virtual 8086 mode, through the first interface.
    returns: i32
    effects: [executes-code]
    tier: high
    run: refuse
    errno: ENOSYS
    why: *other-mode

  usr26:
    doc: Switch to Arm's 26-bit mode.
    returns: status
    effects: [changes-process]
    tier: high
    run: refuse
    errno: ENOSYS
    why: *other-mode

  usr32:
    doc: Switch back from Arm's 26-bit mode.
    returns: status
    effects: [changes-process]
    tier: high
    run: refuse
    errno: ENOSYS
    why: *other-mode

  iopl:
    doc: Allow the use of all I/O ports.
    args:
      level: u32
    returns: status
    effects: [changes-process]
    tier: high
    run: refuse
    errno: EPERM
    why: &hardware The variant would reach devices without a call that could be compared.

  ioperm:
    doc: Allow the use of some I/O ports.
    args:
      first: ulong
      count: ulong
      allow: i32
    returns: status
    effects: [changes-process]
    tier: high
    run: refuse
    errno: EPERM
    why: *hardware

  pciconfig_iobase:
    doc: Find where a PCI bus is mapped.
    args:
      which: long
      bus: ulong
      device: ulong
    returns: long
    effects: [inspects]
    tier: high
    run: refuse
    errno: EPERM
    why: &raw-pci A device that is driven directly can read and write any memory.

  pciconfig_read:
    doc: Read a PCI device's configuration.
    args:
      bus: ulong
      device: ulong
      offset: ulong
      size: size
      value: {out: bytes, length: size, most: 4}
    returns: status
    effects: [reads]
    tier: high
    run: refuse
    errno: EPERM
    why: *raw-pci

  pciconfig_write:
    doc: Write a PCI device's configuration.
    args:
      bus: ulong
      device: ulong
      offset: ulong
      size: size
      value: {in: bytes, length: size, most: 4}
    returns: status
    effects: [changes-system]
    tier: high
    run: refuse
    errno: EPERM
    why: *raw-pci

  s390_pci_mmio_read:
    doc: Read a PCI device's memory.
    returns: status
    effects: [reads]
    tier: high
    run: refuse
    errno: EPERM
    why: *raw-pci

  s390_pci_mmio_write:
    doc: Write a PCI device's memory.
    returns: status
    effects: [changes-system]
    tier: high
    run: refuse
    errno: EPERM
    why: *raw-pci

  # The kernel lets these two past every seccomp filter, so a monitor that relies on one does not
  # see them. Outside a probe's trampoline they fail, or raise SIGILL.
  uprobe:
    doc: Enter a probe from the trampoline that the kernel has mapped.
    returns: status
    effects: [executes-code]
    tier: high
    run: refuse
    errno: ENXIO
    why: &probe It is only for the kernel's own trampoline, and replaces the caller's registers.

  uretprobe:
    doc: Leave a probed function through the trampoline that the kernel has mapped.
    returns: status
    effects: [executes-code]
    tier: high
    run: refuse
    errno: ENOSYS
    why: *probe

  breakpoint:
    doc: Stop for a debugger.
    returns: status
    effects: [signals]
    tier: high
    run: refuse
    errno: ENOSYS
    why: The only tracer of a variant is its monitor.
