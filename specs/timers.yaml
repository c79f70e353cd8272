# Timers. Only the leader has them; their signals and counts reach the others from there.
version: 1

headers: [linux/signal.h, linux/time.h, linux/time_types.h, linux/timerfd.h]

enums:
  interval-timer:
    type: i32
    names: [ITIMER_REAL, ITIMER_VIRTUAL, ITIMER_PROF]
  timer-notification:
    type: i32
    names: [SIGEV_SIGNAL, SIGEV_NONE, SIGEV_THREAD, SIGEV_THREAD_ID]

flags:
  timerfd-flags:
    names: [TFD_CLOEXEC, TFD_NONBLOCK]
  timerfd-setting-flags:
    names: [TFD_TIMER_ABSTIME, TFD_TIMER_CANCEL_ON_SET]

structs:
  timer-setting:
    native: __kernel_itimerspec
    fields:
      it_interval.tv_sec: i64
      it_interval.tv_nsec: long
      it_value.tv_sec: i64
      it_value.tv_nsec: long
    forms:
      itimerspec: {}
      __kernel_old_itimerval:
        fields:
          it_interval.tv_nsec: {from: it_interval.tv_usec, scale: 1000}
          it_value.tv_nsec: {from: it_value.tv_usec, scale: 1000}

calls:
  setitimer:
    doc: Set one of the process's three interval timers.
    args:
      timer: interval-timer
      new: {in: timer-setting}
      old: {out: timer-setting}
    returns: status
    effects: [signals]
    tier: high
    run: leader
    forms:
      setitimer: {as: {new: __kernel_old_itimerval, old: __kernel_old_itimerval}}
      alarm:
        args: [new]
        implies: {timer: ITIMER_REAL}
        fills: {new: it_value.tv_sec}
        returns: old.it_value.tv_sec
        rounds: true

  getitimer:
    doc: Read one of the process's three interval timers.
    args:
      timer: interval-timer
      setting: {out: timer-setting}
    returns: status
    effects: [reads-clock]
    tier: moderate
    run: leader
    forms:
      getitimer: {as: {setting: __kernel_old_itimerval}}

  timer_create:
    doc: Create a timer.
    args:
      clock: clock
      event:
        unpack: sigevent
        optional: true
        fields:
          notify: {type: timer-notification, field: sigev_notify}
          signal: {type: signal, field: sigev_signo, when: {notify: {not: SIGEV_NONE}}}
          value:
            type: address
            field: sigev_value.sival_ptr
            ignored: It may be a pointer, and the hook hands each variant its own back.
          thread: {type: pid, field: _sigev_un._tid, when: {notify: {is: SIGEV_THREAD_ID}}}
        unused: {_sigev_un.*: "Padding, and what only the libc uses."}
      timer: {out: i32}
    returns: status
    effects: [changes-process]
    tier: high
    run: leader
    hook: signal-value
    cases:
      - when: {notify: {is: SIGEV_NONE}}
        hook: none
        why: It sends no signal.

  timer_settime:
    doc: Start or stop a timer.
    args:
      timer: i32
      flags: timer-flags
      new: {in: timer-setting}
      old: {out: timer-setting}
    returns: status
    effects: [signals]
    tier: high
    run: leader
    cases:
      - when: {flags: {none: [TIMER_ABSTIME]}}
        benign: {rounding: true}
        why: With the x87 unit's precision, i386 rounds 0.1 seconds up to 100,000,001 nanoseconds.
    forms:
      timer_settime: &old-settings {as: {new: itimerspec, old: itimerspec}}
      timer_settime64: {}

  timer_gettime:
    doc: Read the time that a timer has left, and its interval.
    args:
      timer: i32
      setting: {out: timer-setting}
    returns: status
    effects: [reads-clock]
    tier: moderate
    run: leader
    forms:
      timer_gettime: &old-setting {as: {setting: itimerspec}}
      timer_gettime64: {}

  timer_getoverrun:
    doc: Count the expiries that a timer's last signal also stood for.
    args:
      timer: i32
    returns: i32
    effects: [inspects]
    tier: moderate
    run: leader

  timer_delete:
    doc: Delete a timer.
    args:
      timer: i32
    returns: status
    effects: [changes-process]
    tier: high
    run: leader

  timerfd_create:
    doc: Create a timer whose expiries are read from a descriptor.
    args:
      clock: clock
      flags: timerfd-flags
    returns: new-fd
    effects: [changes-descriptors]
    tier: moderate
    run: leader

  timerfd_settime:
    doc: Start or stop the timer behind a descriptor.
    args:
      fd: fd
      flags: timerfd-setting-flags
      new: {in: timer-setting}
      old: {out: timer-setting}
    returns: status
    effects: [changes-descriptors]
    tier: moderate
    run: leader
    forms:
      timerfd_settime: *old-settings
      timerfd_settime64: {}

  timerfd_gettime:
    doc: Read the timer behind a descriptor.
    args:
      fd: fd
      setting: {out: timer-setting}
    returns: status
    effects: [reads-clock]
    tier: moderate
    run: leader
    forms:
      timerfd_gettime: *old-setting
      timerfd_gettime64: {}
