# State of the processor, in calls that only some ABIs have.
version: 1

headers: [asm/guarded_storage.h, asm/hwprobe.h, asm/prctl.h, asm/runtime_instr.h,
          supplement/legacy-process.h]

enums:
  guarded-storage-change:
    type: i32
    names: [GS_ENABLE, GS_DISABLE, GS_SET_BC_CB, GS_CLEAR_BC_CB, GS_BROADCAST]
  instrumentation-change:
    type: i32
    names: [S390_RUNTIME_INSTR_START, S390_RUNTIME_INSTR_STOP]

flags:
  probe-flags:
    names: [RISCV_HWPROBE_WHICH_CPUS]

structs:
  processor-feature:
    native: riscv_hwprobe
    fields: {key: i64, value: x64}
  guarded-storage:
    native: gs_cb
    fields: {reserved: x64, gsd: x64, gssm: x64, gs_epl_a: address}

calls:
  arch_prctl:
    doc: Set or read processor state of the thread, such as its thread pointer.
    args:
      operation: command
    returns: status
    effects: [changes-memory]
    tier: none
    run: local
    why: &own-processor It concerns one variant's processor, and other ABIs have no such call.
    unknown: EINVAL
    commands:
      ARCH_SET_FS: &set-base {doc: Set a segment's base., args: {base: address}}
      ARCH_SET_GS: *set-base
      ARCH_GET_FS: &get-base
        doc: Read a segment's base.
        args: {base: {out: address}}
        effects: [inspects]
      ARCH_GET_GS: *get-base
      ARCH_SET_CPUID: {doc: Let cpuid run or make it fault., args: {enabled: ulong}}
      ARCH_GET_CPUID: {doc: Tell whether cpuid may run., returns: i32, effects: [inspects]}
      ARCH_GET_XCOMP_SUPP: &get-components
        doc: Read a set of extended registers.
        args: {components: {out: x64}}
        effects: [inspects]
      ARCH_GET_XCOMP_PERM: *get-components
      ARCH_GET_XCOMP_GUEST_PERM: *get-components
      ARCH_REQ_XCOMP_PERM: &request {doc: Ask to use extended registers., args: {component: ulong}}
      ARCH_REQ_XCOMP_GUEST_PERM: *request
      ARCH_SHSTK_ENABLE: &shadow {doc: Change shadow stack features., args: {features: ulong}}
      ARCH_SHSTK_DISABLE: *shadow
      ARCH_SHSTK_LOCK: *shadow
      ARCH_SHSTK_UNLOCK: *shadow
      ARCH_SHSTK_STATUS:
        doc: Read the shadow stack's features.
        args: {features: {out: ulong}}
        effects: [inspects]
      ARCH_CET_STATUS: {doc: Ask about control-flow protection in a way that always fails.}
      ARCH_GET_UNTAG_MASK: &get-tags
        doc: Read which or how many bits of an address can be a tag.
        args: {bits: {out: ulong}}
        effects: [inspects]
      ARCH_GET_MAX_TAG_BITS: *get-tags
      ARCH_ENABLE_TAGGED_ADDR:
        doc: Let addresses carry tags.
        args: {bits: ulong}
        tier: high
        run: refuse
        errno: EINVAL
        why: The monitor does not strip tags when it looks for the mapping that a pointer is in.
      ARCH_FORCE_TAGGED_SVA: {doc: Allow tags along with devices that share the address space.}
      ARCH_MAP_VDSO_64: &map-vdso
        doc: Map a vDSO.
        args: {address: address}
        effects: [changes-memory, executes-code]
        tier: high
        run: refuse
        errno: EINVAL
        why: With a vDSO, a variant reads clocks by itself.
      ARCH_MAP_VDSO_32: *map-vdso
      ARCH_MAP_VDSO_X32: *map-vdso

  cacheflush:
    doc: Make changed code in a range visible to the processor.
    args:
      start: address
      end: address
      flags: x32
    returns: status
    effects: [changes-memory]
    tier: none
    run: local
    why: *own-processor

  riscv_flush_icache:
    doc: Make changed code visible to the processors.
    args:
      start: address
      end: address
      flags: ulong
    returns: status
    effects: [changes-memory]
    tier: none
    run: local
    why: *own-processor

  riscv_hwprobe:
    doc: Read the features of some processors, or find those that have some features.
    args:
      features: {inout: processor-feature, length: count}
      count: size
      cpus_size: size
      cpus: {inout: bits, size: cpus_size}
      flags: probe-flags
    returns: status
    effects: [inspects]
    tier: none
    run: local
    why: *own-processor

  s390_guarded_storage:
    doc: Control the barriers that garbage collectors put on loads.
    args:
      change: guarded-storage-change
      control: {in: guarded-storage, when: {change: {is: GS_SET_BC_CB}}}
    returns: status
    effects: [changes-memory]
    tier: none
    run: local
    why: *own-processor

  s390_runtime_instr:
    doc: Start or stop the processor's profiling of the thread.
    args:
      change: instrumentation-change
      signal: {type: i32, ignored: The kernel no longer uses it.}
    returns: status
    effects: [changes-memory]
    tier: none
    run: local
    why: *own-processor

  s390_sthyi:
    doc: Read the hypervisor's processor capacity.
    args:
      function: ulong
      buf: {out: bytes, length: 4096}
      code: {out: u64}
      flags: ulong
    returns: i32
    effects: [inspects]
    tier: none
    run: local
    why: *own-processor
