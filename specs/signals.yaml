# Signal handlers and masks, which every variant keeps, and signals that a program sends itself.
version: 1

headers: [linux/signal.h]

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

structs:
  signal-action:
    native: rt_sigaction
    fields:
      sa_handler: {type: handler, from: sa_handler_address}
      sa_flags: handler-flags
      sa_mask: x64
    unused: {sa_restorer: An address in the libc that only some ABIs need.}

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

  rt_sigprocmask:
    doc: Read or change the set of blocked signals.
    args:
      how: mask-change
      new: {in: x64}
      old: {out: x64}
      mask_size: size
    returns: status
    effects: [changes-process]
    tier: high
    run: all

  sigaltstack:
    doc: Name the stack that signal handlers run on.
    args:
      new: address
      old: address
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
    tier: moderate
    run: refuse
    errno: EINTR
    why: The monitor resumes such a sleep in the leader itself, so there is none left to resume.

  kill:
    doc: Send a signal to a process.
    args:
      pid: pid
      signal: signal
    returns: status
    effects: [signals]
    tier: high
    run: leader
    hook: signal
    cases:
      - &other-process
        when: {pid: {not: self}}
        run: refuse
        errno: EPERM
        why: The other process could be a monitor or another variant.

  tgkill:
    doc: Send a signal to one thread of a process.
    args:
      pid: pid
      thread: pid
      signal: signal
    returns: status
    effects: [signals]
    tier: high
    run: leader
    hook: signal
    cases: [*other-process]

  tkill:
    doc: Send a signal to a thread.
    args:
      pid: pid
      signal: signal
    returns: status
    effects: [signals]
    tier: high
    run: leader
    hook: signal
    cases: [*other-process]

  rt_sigsuspend:
    doc: Wait for a signal, with another set of blocked signals.
    args:
      mask: {in: wait-mask}
      mask_size: size
    returns: status
    effects: [waits]
    tier: moderate
    run: leader

  alarm:
    doc: Ask for SIGALRM after some seconds.
    args:
      seconds: u32
    returns: u32
    effects: [signals]
    tier: high
    run: leader
