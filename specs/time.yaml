# Clocks and sleeps. With the vDSO hidden, every clock read is a call.
version: 1

headers: [linux/time.h, linux/time_types.h]

enums:
  clock:
    type: i32
    names: [CLOCK_REALTIME, CLOCK_MONOTONIC, CLOCK_PROCESS_CPUTIME_ID, CLOCK_THREAD_CPUTIME_ID,
            CLOCK_MONOTONIC_RAW, CLOCK_REALTIME_COARSE, CLOCK_MONOTONIC_COARSE, CLOCK_BOOTTIME,
            CLOCK_REALTIME_ALARM, CLOCK_BOOTTIME_ALARM, CLOCK_TAI]

flags:
  timer-flags:
    names: [TIMER_ABSTIME]

structs:
  timespec:
    native: __kernel_timespec
    # The kernel reads only a word of tv_nsec: on 32-bit ABIs the rest is the libc's padding.
    fields: {tv_sec: i64, tv_nsec: long}
    forms:
      __kernel_old_timespec: {}
      __kernel_old_timeval: {fields: {tv_nsec: {from: tv_usec, scale: 1000}}}
  time-zone:
    native: timezone
    fields: {tz_minuteswest: i32, tz_dsttime: i32}

calls:
  clock_gettime:
    doc: Read a clock.
    args:
      clock: clock
      now: {out: timespec}
      zone: {out: time-zone, ignored: Only gettimeofday can ask for this obsolete value.}
    returns: status
    effects: [reads-clock]
    tier: moderate
    run: leader
    forms:
      clock_gettime64: &clock-read {args: [clock, now], implies: {zone: 0}}
      clock_gettime: {<<: *clock-read, as: {now: __kernel_old_timespec}}
      gettimeofday:
        args: [now, zone]
        implies: {clock: CLOCK_REALTIME}
        as: {now: __kernel_old_timeval}
      time:
        args: [result]
        implies: {clock: CLOCK_REALTIME_COARSE, zone: 0}
        returns: now.tv_sec

  clock_getres:
    doc: Read a clock's resolution.
    args:
      clock: clock
      resolution: {out: timespec}
    returns: status
    effects: [reads-clock]
    tier: moderate
    run: leader
    forms:
      clock_getres: {as: {resolution: __kernel_old_timespec}}
      clock_getres_time64: {}

  clock_nanosleep:
    doc: Sleep for a duration, or until a time.
    args:
      clock: clock
      flags: timer-flags
      duration: {in: timespec}
      remaining: {out: timespec, after: interruption, when: {flags: {none: [TIMER_ABSTIME]}}}
    returns: status
    effects: [waits]
    tier: moderate
    run: leader
    forms:
      clock_nanosleep:
        as: &old-times {duration: __kernel_old_timespec, remaining: __kernel_old_timespec}
      clock_nanosleep_time64: {}
      nanosleep:
        args: [duration, remaining]
        implies: {clock: CLOCK_REALTIME, flags: 0}
        as: *old-times
