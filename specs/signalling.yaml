# Sending signals. The engine refuses the pid of a monitor or of another variant, and a signal
# that cannot be caught if it goes to a group with one of them.
version: 1

headers: [linux/pidfd.h, linux/signal.h]

flags:
  signal-scope:
    names: [PIDFD_SIGNAL_THREAD, PIDFD_SIGNAL_THREAD_GROUP, PIDFD_SIGNAL_PROCESS_GROUP]

calls:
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
      - when: {pid: {is: -1}}
        <<: &many-processes
          run: refuse
          errno: EPERM
          why: It could reach a monitor or another variant.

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

  rt_sigqueueinfo:
    doc: Send a signal with a value to a process.
    args:
      pid: pid
      signal: signal
      details: &queued
        unpack: siginfo
        fields: &queued-fields
          error: {type: i32, field: si_errno}
          code: {type: i32, field: si_code}
          sender: {type: pid, field: _sifields._rt._pid}
          user: {type: uid, field: _sifields._rt._uid}
          value:
            type: address
            field: _sifields._rt._sigval.sival_ptr
            ignored: It may be a pointer, or an int with junk beside it. The hook deals with it.
        unused:
          si_signo: The kernel replaces it with the argument.
          _si*: &other-senders Padding, and the union's members for other senders.
    returns: status
    effects: [signals]
    tier: high
    run: leader
    hook: signal-value

  rt_tgsigqueueinfo:
    doc: Send a signal with a value to one thread of a process.
    args:
      pid: pid
      thread: pid
      signal: signal
      details: *queued
    returns: status
    effects: [signals]
    tier: high
    run: leader
    hook: signal-value

  pidfd_send_signal:
    doc: Send a signal, perhaps with a value, to the process behind a descriptor.
    args:
      pidfd: fd
      signal: signal
      details:
        unpack: siginfo
        optional: true
        fields:
          <<: *queued-fields
          same_signal: {type: signal, field: si_signo}
        unused: {_si*: *other-senders}
      scope: signal-scope
    returns: status
    effects: [signals]
    tier: high
    run: leader
    hook: signal
    cases:
      - when: {scope: {any: [PIDFD_SIGNAL_PROCESS_GROUP]}}
        <<: *many-processes
      - when: {details: {not: 0}}
        hook: signal-value
        why: The signal carries a value.
