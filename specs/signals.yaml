# Signal handlers and masks, which every variant keeps, and pending signals, which only the leader
# has.
version: 1

headers: [linux/signal.h, linux/signalfd.h, supplement/legacy-process.h]

enums:
  signal:
    type: i32
    names: [SIGHUP, SIGINT, SIGQUIT, SIGILL, SIGTRAP, SIGABRT, SIGBUS, SIGFPE, SIGKILL, SIGUSR1,
            SIGSEGV, SIGUSR2, SIGPIPE, SIGALRM, SIGTERM, SIGSTKFLT, SIGCHLD, SIGCONT, SIGSTOP,
            SIGTSTP, SIGTTIN, SIGTTOU, SIGURG, SIGXCPU, SIGXFSZ, SIGVTALRM, SIGPROF, SIGWINCH,
            SIGIO, SIGPWR, SIGSYS]
  mask-change:
    names: [SIG_BLOCK, SIG_UNBLOCK, SIG_SETMASK]

flags:
  handler-flags:
    names: [SA_NOCLDSTOP, SA_NOCLDWAIT, SA_SIGINFO, SA_ONSTACK, SA_RESTART, SA_NODEFER,
            SA_RESETHAND]
    ignored: {SA_RESTORER: It says how this ABI's libc returns from a handler.}
  signal-stack-flags:
    names: [SS_ONSTACK, SS_DISABLE, SS_AUTODISARM]
  signalfd-flags:
    names: [SFD_CLOEXEC, SFD_NONBLOCK]

structs:
  signal-action:
    native: rt_sigaction
    fields:
      sa_handler: {type: handler, from: sa_handler_address}
      sa_flags: handler-flags
      sa_mask: x64
    unused: {sa_restorer: An address in the libc that only some ABIs need.}
    forms:
      old_sigaction: {}
  signal-stack:
    native: sigaltstack
    fields: {ss_sp: address, ss_flags: signal-stack-flags, ss_size: size}
  # The union's member for SIGCHLD. Those for kill, sigqueue and timers keep their integers in the
  # same places.
  signal-details:
    native: siginfo
    fields:
      si_signo: signal
      si_errno: i32
      si_code: i32
      si_pid: {type: pid, from: _sifields._sigchld._pid}
      si_uid: {type: uid, from: _sifields._sigchld._uid}
      si_value: {type: cookie, from: _sifields._rt._sigval.sival_ptr}  # or a child's status
      si_utime: {type: ticks, from: _sifields._sigchld._utime}
      si_stime: {type: ticks, from: _sifields._sigchld._stime}
    unused: {_si*: "Padding, and addresses that mean nothing to another variant."}

calls:
  rt_sigaction:
    doc: Read or set what a signal does.
    args:
      signal: signal
      new: {in: signal-action}
      old: {out: signal-action}
      mask_size: size
    returns: status
    effects: [changes-process]
    tier: high
    run: all
    cases:
      - when: {signal: {is: SIGILL}}
        effects: [changes-memory]
        tier: none
        run: local
        why: >-
          Libraries catch it to try the processor's instructions, as OpenSSL does on Arm alone.
          A fault is its variant's own, and so is the handler.
    forms:
      sigaction: {implies: {mask_size: 8}, as: {new: old_sigaction, old: old_sigaction}}

  signal:
    doc: Set a handler for the next time that a signal arrives, and return the one before.
    args:
      signal: signal
      handler: handler
    returns: handler
    effects: [changes-process]
    tier: high
    run: all

  rt_sigprocmask:
    doc: Read or change the set of blocked signals.
    args:
      how: mask-change
      new: {in: signal-mask}
      old: {out: x64}
      mask_size: size
    returns: status
    effects: [changes-process]
    tier: high
    run: all
    cases:
      - when: {new: {is: probe}}
        effects: [changes-memory]
        tier: none
        run: local
        why: OpenSSL blocks all but faults while it tries the processor's instructions on Arm.
    forms:
      sigprocmask: {implies: {mask_size: 8}, as: {new: ulong, old: ulong}}

  sgetmask:
    doc: Return the first word of the set of blocked signals.
    returns: ulong
    effects: [inspects]
    tier: moderate
    run: all  # a mask can look like an errno, which must not be translated

  ssetmask:
    doc: Set the blocked signals from an integer, and return those before.
    args:
      mask: i32
    returns: i32
    effects: [changes-process]
    tier: high
    run: all

  sigaltstack:
    doc: Name the stack that signal handlers run on.
    args:
      new: {in: signal-stack}
      old: {out: signal-stack}
    returns: status
    effects: [changes-memory]
    tier: none
    run: local
    why: The stack's place and size are each ABI's own.

  rt_sigreturn:
    doc: Return from a signal handler.
    returns: long
    effects: [changes-memory]
    tier: none
    run: local
    why: It restores one variant's registers from its own stack.
    forms:
      sigreturn: {}

  restart_syscall:
    doc: Resume a sleep that a signal without a handler interrupted.
    returns: long
    effects: [waits]
    tier: none
    run: local
    why: The monitor resumes a matched call itself, so this can only continue a local wait.

  rt_sigsuspend:
    doc: Wait for a signal, with another set of blocked signals.
    args:
      mask: {in: wait-mask}
      mask_size: size
    returns: status
    effects: [waits]
    tier: moderate
    run: leader

  sigsuspend:
    doc: Wait for a signal, with another first word of blocked signals.
    args:
      mask: ulong
    returns: status
    effects: [waits]
    tier: moderate
    run: refuse
    errno: ENOSYS
    why: A follower takes a signal under a mask in memory, which rt_sigsuspend has and this lacks.
    forms:
      sigsuspend:
        args: [first, second, mask]
        unused: {first: &ignored The kernel ignores it., second: *ignored}

  rt_sigpending:
    doc: Read the set of blocked signals that have arrived.
    args:
      pending: {out: bits, size: mask_size}
      mask_size: size
    returns: status
    effects: [inspects]
    tier: moderate
    run: leader
    forms:
      sigpending:
        - {abis: [32-bit], implies: {mask_size: 4}}
        - {implies: {mask_size: 8}}

  rt_sigtimedwait:
    doc: Wait for one of a set of signals, and take it without running a handler.
    args:
      wanted: {in: x64}
      details: {out: signal-details}
      timeout: {in: timespec}
      mask_size: size
    returns: signal
    effects: [waits, reads]
    tier: moderate
    run: leader
    forms:
      rt_sigtimedwait: {as: {timeout: __kernel_old_timespec}}
      rt_sigtimedwait_time64: {}

  signalfd4:
    doc: Create a descriptor from which a set of signals can be read, or change its set.
    args:
      fd: fd
      wanted: {in: x64}
      mask_size: size
      flags: signalfd-flags
    returns: new-fd
    effects: [changes-descriptors]
    tier: moderate
    run: leader
    ends-proxy: events  # Whether it is ready depends on who asks.
    forms:
      signalfd: {implies: {flags: 0}}
