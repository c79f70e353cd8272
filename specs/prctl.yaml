# Settings of a process. An argument named `zeroN` is one that the kernel checks to be zero.
version: 1

headers: [linux/prctl.h]

enums:
  ambient-change:
    type: ulong
    names: [PR_CAP_AMBIENT_IS_SET, PR_CAP_AMBIENT_RAISE, PR_CAP_AMBIENT_LOWER,
            PR_CAP_AMBIENT_CLEAR_ALL]
  core-sharing:
    names: [PR_SCHED_CORE_GET, PR_SCHED_CORE_CREATE, PR_SCHED_CORE_SHARE_TO,
            PR_SCHED_CORE_SHARE_FROM]
  core-sharing-scope:
    names: [PR_SCHED_CORE_SCOPE_THREAD, PR_SCHED_CORE_SCOPE_THREAD_GROUP,
            PR_SCHED_CORE_SCOPE_PROCESS_GROUP]

calls:
  prctl:
    doc: Read or change a setting of the process or thread.
    args:
      option: command
    returns: i32
    effects: [changes-process]
    tier: high
    run: all
    unknown: EINVAL
    commands:
      # Names and relatives.
      PR_SET_NAME: {doc: Name the thread., args: {name: {in: text, length: 15}}}
      PR_GET_NAME:
        <<: &reads {effects: [inspects], tier: moderate, run: leader}
        doc: Read the thread's name.
        args: {name: {out: bytes, length: 16}}
      PR_SET_PDEATHSIG:
        doc: Ask for a signal when the parent ends. A variant dies with its monitor regardless.
        args: {signal: ulong}
        run: leader
      PR_GET_PDEATHSIG:
        <<: *reads
        doc: Read the signal for the parent's end.
        args: {signal: {out: signal}}
      PR_SET_CHILD_SUBREAPER: {doc: Adopt orphaned descendants., args: &value {value: ulong}}
      PR_GET_CHILD_SUBREAPER:
        <<: *reads
        doc: Read whether orphaned descendants are adopted.
        args: &answer {value: {out: i32}}

      # Privileges.
      PR_SET_KEEPCAPS:
        <<: &credentials {effects: [changes-credentials]}
        doc: Keep capabilities across a change of user.
        args: *value
      PR_GET_KEEPCAPS: {<<: *reads, doc: Tell whether capabilities are kept.}
      PR_CAPBSET_DROP:
        <<: *credentials
        doc: Take a capability out of the bounding set.
        args: {capability: ulong}
      PR_CAPBSET_READ:
        <<: *reads
        doc: Tell whether the bounding set has a capability.
        args: {capability: ulong}
      PR_SET_SECUREBITS: {<<: *credentials, doc: Set how root is treated., args: *value}
      PR_GET_SECUREBITS: {<<: *reads, doc: Return how root is treated.}
      PR_CAP_AMBIENT:
        <<: *credentials
        doc: Read or change the capabilities that outlast an exec.
        args: {change: ambient-change, capability: ulong, zero4: ulong, zero5: ulong}
        cases:
          - {<<: *reads, when: {change: {is: PR_CAP_AMBIENT_IS_SET}}, why: It only asks.}
      PR_SET_NO_NEW_PRIVS:
        <<: *credentials
        doc: Let no exec grant privileges.
        args: &only-value {value: ulong, zero3: ulong, zero4: ulong, zero5: ulong}
      PR_GET_NO_NEW_PRIVS:
        <<: *reads
        doc: Tell whether an exec is kept from granting privileges.
        args: &nothing {zero2: ulong, zero3: ulong, zero4: ulong, zero5: ulong}
      PR_SET_MDWE: {doc: Forbid memory to become executable., args: *only-value}
      PR_GET_MDWE: {<<: *reads, doc: Return that ban's flags., args: *nothing}
      PR_SET_SPECULATION_CTRL:
        doc: Allow or forbid a kind of speculative execution.
        args: {kind: ulong, value: ulong, zero4: ulong, zero5: ulong}
      PR_GET_SPECULATION_CTRL:
        <<: *reads
        doc: Return the state of a kind of speculative execution.
        args: *only-value

      # What would blind the monitor, or go around it.
      PR_SET_DUMPABLE:
        doc: Allow or forbid core dumps and access by other processes of the user.
        args: *value
        cases:
          - when: {value: {is: 0}}
            run: refuse
            errno: EPERM
            why: A monitor without privileges could no longer read the variant's memory.
      PR_GET_DUMPABLE: {<<: *reads, doc: Tell whether core dumps are allowed.}
      PR_SET_PTRACER:
        doc: Let another process trace this one.
        args: {tracer: long}
        cases:
          - when: {tracer: {not: 0}}
            <<: &unsupported {run: refuse, errno: EINVAL}
            why: That process could write the variant's memory between a comparison and its call.
      PR_SET_SECCOMP:
        <<: *unsupported
        doc: Restrict the thread's syscalls.
        args: {mode: ulong}
        why: A filter is written for one ABI, and its verdict can keep a call from the monitor.
      PR_GET_SECCOMP: {<<: *reads, doc: Return how syscalls are restricted.}
      PR_SET_SYSCALL_USER_DISPATCH:
        <<: *unsupported
        doc: Turn syscalls into signals.
        args: {mode: ulong}
        why: It would also catch the calls that the monitor makes inside the variant.
      PR_SET_MM:
        <<: *unsupported
        doc: Change the kernel's record of the address space and of the program's file.
        args: {part: i32}
        why: It would let a variant pass for another program, and show any memory in /proc.
      PR_GET_AUXV:
        <<: [*unsupported, *reads]
        doc: Read the auxiliary vector as the kernel made it.
        args: {vector: {out: bytes, length: size}, size: size, zero4: ulong, zero5: ulong}
        why: It gives away the hidden vDSO.
      PR_TIMER_CREATE_RESTORE_IDS:
        doc: Let timer_create be told which id to use.
        args: *only-value
        run: leader
        cases:
          - <<: *unsupported
            when: {value: {is: PR_TIMER_CREATE_RESTORE_IDS_ON}}
            why: timer_create would read an id that is not compared.

      # Time and scheduling.
      PR_SET_TIMERSLACK: {doc: Set by how much a timer may be late., args: *value}
      PR_GET_TIMERSLACK: {<<: *reads, doc: Return by how much a timer may be late., returns: ulong}
      PR_SET_TIMING: {doc: Choose how processor time is measured., args: *value}
      PR_GET_TIMING: {<<: *reads, doc: Return how processor time is measured.}
      PR_SET_TSC: {doc: Allow or forbid reading the cycle counter., args: {value: u32}}
      PR_GET_TSC: {<<: *reads, doc: Read whether the cycle counter is readable., args: *answer}
      PR_TASK_PERF_EVENTS_DISABLE: {doc: Stop the thread's performance counters.}
      PR_TASK_PERF_EVENTS_ENABLE: {doc: Start the thread's performance counters.}
      PR_SET_IO_FLUSHER: {doc: Mark the thread as part of the I/O path., args: *only-value}
      PR_GET_IO_FLUSHER: {<<: *reads, doc: Tell whether it is so marked., args: *nothing}
      PR_SCHED_CORE:
        doc: Read or choose which threads may share a core.
        args: {change: core-sharing, pid: pid, scope: core-sharing-scope, group: {out: x64}}
        run: leader
        cases:
          - {<<: *reads, when: {change: {is: PR_SCHED_CORE_GET}}, why: It only asks.}
          - when: {scope: {is: PR_SCHED_CORE_SCOPE_PROCESS_GROUP}}
            run: refuse
            errno: EPERM
            why: The group could include a monitor or another variant.

      # Memory.
      PR_MCE_KILL:
        doc: Choose when corrupted memory kills the thread.
        args: &two-values {change: ulong, value: ulong, zero4: ulong, zero5: ulong}
      PR_MCE_KILL_GET: {<<: *reads, doc: Return when corrupted memory kills., args: *nothing}
      PR_SET_MEMORY_MERGE: {doc: Let equal pages of processes be merged., args: *only-value}
      PR_GET_MEMORY_MERGE: {<<: *reads, doc: Tell whether pages are merged., args: *nothing}
      PR_SET_THP_DISABLE:
        <<: &own-memory
          effects: [changes-memory]
          tier: none
          run: local
          why: Each libc and allocator tunes its own memory.
        doc: Do without transparent huge pages.
        args: *two-values
      PR_GET_THP_DISABLE: {<<: *own-memory, doc: Tell whether they are off., args: *nothing}
      PR_SET_VMA:
        <<: *own-memory
        doc: Name a range of anonymous memory.
        args: {attribute: ulong, address: address, length: size, name: {in: text, length: 80}}
      PR_GET_TID_ADDRESS:
        <<: *own-memory
        doc: Read which word the kernel clears when the thread ends.
        args: {word: {out: x64}}  # a 64-bit kernel writes its own word, on any ABI
      PR_FUTEX_HASH:
        <<: *own-memory
        doc: Read or set the size of the process's table of futexes.
        args: {change: ulong, slots: u32, zero4: ulong}
      PR_RSEQ_SLICE_EXTENSION:
        <<: *own-memory
        doc: Read or set whether a critical section may extend its time slice.
        args: *two-values

      # Features of some processors.
      PR_SET_UNALIGN:
        <<: &own-processor
          effects: [changes-memory]
          tier: none
          run: local
          why: It concerns one variant's processor, and means nothing on other ABIs.
        doc: Choose what an unaligned access does.
        args: {value: u32}
      PR_GET_UNALIGN: {<<: *own-processor, doc: Read what an unaligned access does., args: *answer}
      PR_SVE_SET_VL: &set-vectors {<<: *own-processor, doc: Set up vector registers., args: *value}
      PR_SME_SET_VL: *set-vectors
      PR_RISCV_V_SET_CONTROL: *set-vectors
      PR_SVE_GET_VL: &get-vectors {<<: *own-processor, doc: Return the vector registers' set-up.}
      PR_SME_GET_VL: *get-vectors
      PR_RISCV_V_GET_CONTROL: *get-vectors
      PR_RISCV_SET_ICACHE_FLUSH_CTX:
        <<: *own-processor
        doc: Let the program flush the instruction cache by itself.
        args: {value: ulong, scope: ulong}
      PR_PAC_RESET_KEYS: {<<: *own-processor, doc: Renew pointer keys., args: *only-value}
      PR_PAC_SET_ENABLED_KEYS: {<<: *own-processor, doc: Choose pointer keys., args: *two-values}
      PR_PAC_GET_ENABLED_KEYS: {<<: *own-processor, doc: Return the keys in use., args: *nothing}
      PR_SET_TAGGED_ADDR_CTRL:
        <<: *unsupported
        doc: Let addresses in syscalls carry tags.
        args: *only-value
        why: The monitor does not strip tags when it looks for the mapping that a pointer is in.
      PR_GET_TAGGED_ADDR_CTRL: {<<: *own-processor, doc: Return how tags work., args: *nothing}
      PR_SET_SHADOW_STACK_STATUS: &shadow-stack
        <<: *own-processor
        doc: Change or lock the shadow stack's features.
        args: *only-value
      PR_LOCK_SHADOW_STACK_STATUS: *shadow-stack
      PR_GET_SHADOW_STACK_STATUS:
        <<: *own-processor
        doc: Read the shadow stack's features.
        args: {features: {out: ulong}, zero3: ulong, zero4: ulong, zero5: ulong}
      PR_SET_CFI: {<<: *own-processor, doc: Have indirect branches checked., args: *two-values}
      PR_GET_CFI:
        <<: *own-processor
        doc: Read whether indirect branches are checked.
        args: {kind: ulong, state: {out: ulong}, zero4: ulong, zero5: ulong}
      PR_SET_FPEMU: &elsewhere
        <<: *unsupported
        doc: Read or set a feature of another processor.
        why: No ABI in these specs has it, and the kernel gives the same error.
      PR_GET_FPEMU: *elsewhere
      PR_SET_FPEXC: *elsewhere
      PR_GET_FPEXC: *elsewhere
      PR_SET_ENDIAN: *elsewhere
      PR_GET_ENDIAN: *elsewhere
      PR_SET_FP_MODE: *elsewhere
      PR_GET_FP_MODE: *elsewhere
      PR_PPC_SET_DEXCR: *elsewhere
      PR_PPC_GET_DEXCR: *elsewhere
      PR_MPX_ENABLE_MANAGEMENT: *elsewhere
      PR_MPX_DISABLE_MANAGEMENT: *elsewhere
