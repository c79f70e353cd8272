# Clocks and sleeps. With the vDSO hidden, every clock read is a call.
version: 1

headers: [linux/time.h, linux/time_types.h, linux/timex.h, supplement/legacy-process.h]

enums:
  # A negative id is the processor time of the process or thread whose id it holds.
  clock:
    type: i32
    names: [CLOCK_REALTIME, CLOCK_MONOTONIC, CLOCK_PROCESS_CPUTIME_ID, CLOCK_THREAD_CPUTIME_ID,
            CLOCK_MONOTONIC_RAW, CLOCK_REALTIME_COARSE, CLOCK_MONOTONIC_COARSE, CLOCK_BOOTTIME,
            CLOCK_REALTIME_ALARM, CLOCK_BOOTTIME_ALARM, CLOCK_TAI, CLOCK_AUX]

flags:
  timer-flags:
    names: [TIMER_ABSTIME]
  tuning-modes:
    names: [ADJ_OFFSET_SS_READ, ADJ_OFFSET_SINGLESHOT, ADJ_OFFSET, ADJ_FREQUENCY, ADJ_MAXERROR,
            ADJ_ESTERROR, ADJ_STATUS, ADJ_TIMECONST, ADJ_TAI, ADJ_SETOFFSET, ADJ_MICRO, ADJ_NANO,
            ADJ_TICK]
  tuning-status:
    names: [STA_PLL, STA_PPSFREQ, STA_PPSTIME, STA_FLL, STA_INS, STA_DEL, STA_UNSYNC, STA_FREQHOLD,
            STA_PPSSIGNAL, STA_PPSJITTER, STA_PPSWANDER, STA_PPSERROR, STA_CLOCKERR, STA_NANO,
            STA_MODE, STA_CLK]

structs:
  timespec:
    native: __kernel_timespec
    # The kernel reads only a word of tv_nsec: on 32-bit ABIs the rest is the libc's padding.
    fields: {tv_sec: i64, tv_nsec: long}
    forms:
      __kernel_old_timespec: {}
      __kernel_old_timeval: {fields: {tv_nsec: {from: tv_usec, scale: 1000}}}
      old_time: {implies: {tv_nsec: 0}}
  time-zone:
    native: timezone
    fields: {tz_minuteswest: i32, tz_dsttime: i32}
  clock-tuning:
    native: __kernel_timex
    fields:
      modes: tuning-modes
      offset: {type: i64, when: {modes: {any: [ADJ_OFFSET], not: ADJ_OFFSET_SS_READ}}}
      freq: {type: i64, when: {modes: {any: [ADJ_FREQUENCY]}}}
      maxerror: {type: i64, when: {modes: {any: [ADJ_MAXERROR]}}}
      esterror: {type: i64, when: {modes: {any: [ADJ_ESTERROR]}}}
      status: {type: tuning-status, when: {modes: {any: [ADJ_STATUS]}}}
      constant: {type: i64, when: {modes: {any: [ADJ_TIMECONST, ADJ_TAI]}}}
      precision: &reported {type: i64, ignored: The kernel only writes it.}
      tolerance: *reported
      time.tv_sec: &step {type: i64, when: {modes: {any: [ADJ_SETOFFSET]}}}
      time.tv_usec: *step
      tick: {type: i64, when: {modes: {any: [ADJ_TICK]}}}
      ppsfreq: *reported
      jitter: *reported
      shift: {<<: *reported, type: i32}
      stabil: *reported
      jitcnt: *reported
      calcnt: *reported
      errcnt: *reported
      stbcnt: *reported
      tai: {<<: *reported, type: i32}
    forms:
      timex: {}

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
    in-process: true
    proxy: clock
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
    in-process: true
    forms:
      clock_getres: {as: {resolution: __kernel_old_timespec}}
      clock_getres_time64: {}

  clock_nanosleep:
    doc: Sleep for a duration, or until a time.
    args:
      clock: clock
      flags: timer-flags
      duration: {in: timespec}
      remaining:
        out: timespec
        after: interruption
        when: {flags: {none: [TIMER_ABSTIME]}}
        ignored: A 32-bit glibc asks for it even where its caller does not.
    returns: status
    effects: [waits]
    tier: moderate
    run: leader
    cases:
      - when: {flags: {none: [TIMER_ABSTIME]}}
        benign: {rounding: true}
        why: With the x87 unit's precision, i386 rounds 0.1 seconds up to 100,000,001 nanoseconds.
    forms:
      clock_nanosleep:
        as: &old-times {duration: __kernel_old_timespec, remaining: __kernel_old_timespec}
      clock_nanosleep_time64: {}
      nanosleep:
        args: [duration, remaining]
        implies: {clock: CLOCK_REALTIME, flags: 0}
        as: *old-times

  clock_settime:
    doc: Set a clock, or the kernel's time zone.
    args:
      clock: clock
      now: {in: timespec}
      zone: {in: time-zone}
    returns: status
    effects: [changes-system]
    tier: high
    run: leader
    forms:
      clock_settime64: {implies: {zone: 0}}
      clock_settime: {implies: {zone: 0}, as: {now: __kernel_old_timespec}}
      settimeofday: {implies: {clock: CLOCK_REALTIME}, as: {now: __kernel_old_timeval}}
      stime: {implies: {clock: CLOCK_REALTIME, zone: 0}, as: {now: old_time}}

  clock_adjtime:
    doc: Read or tune the way in which a clock is kept accurate.
    args:
      clock: clock
      request:
        unpack: __kernel_timex
        fields:
          modes: tuning-modes
          tuning: {inout: clock-tuning, inline: true, field: modes}
        unused: {"*": They are part of the tuning.}
    returns: i32
    effects: [changes-system]
    tier: high
    run: leader
    cases:
      - when: {modes: {is: [0, ADJ_OFFSET_SS_READ]}}
        effects: [reads-clock]
        tier: moderate
        why: These modes only read.
    forms:
      clock_adjtime64: {}
      clock_adjtime: {as: &old-tuning {request: timex, tuning: timex}}
      adjtimex: {implies: {clock: CLOCK_REALTIME}, as: *old-tuning}
