# Priorities, policies and processors. Every variant changes its own, so that they keep pace.
version: 1

headers: [linux/ioprio.h, linux/resource.h, linux/sched.h, linux/sched/types.h,
          supplement/scheduling.h]

enums:
  scheduling-policy:
    type: i32
    names: [SCHED_NORMAL, SCHED_FIFO, SCHED_RR, SCHED_BATCH, SCHED_IDLE, SCHED_DEADLINE, SCHED_EXT]

flags:
  scheduling-flags:
    type: u64
    names: [SCHED_FLAG_RESET_ON_FORK, SCHED_FLAG_RECLAIM, SCHED_FLAG_DL_OVERRUN,
            SCHED_FLAG_KEEP_POLICY, SCHED_FLAG_KEEP_PARAMS, SCHED_FLAG_UTIL_CLAMP_MIN,
            SCHED_FLAG_UTIL_CLAMP_MAX]

structs:
  scheduling-priority:
    native: sched_priority
    fields: {sched_priority: i32}
  scheduling-attributes:
    native: sched_attr
    extensible: true
    fields:
      size: u32
      sched_policy: scheduling-policy
      sched_flags: scheduling-flags
      sched_nice: i32
      sched_priority: u32
      sched_runtime: u64
      sched_deadline: u64
      sched_period: u64
      sched_util_min: u32
      sched_util_max: u32

calls:
  getpriority:
    doc: Return 20 less the lowest nice value of some processes.
    args:
      scope: command
    returns: i32
    effects: [inspects]
    tier: moderate
    run: leader
    unknown: EINVAL
    commands:
      PRIO_PROCESS: &of-thread {doc: Ask about a thread., args: {pid: pid}}
      PRIO_PGRP: &of-group {doc: Ask about a process group., args: {group: i32}}
      PRIO_USER: &of-user {doc: Ask about a user's processes., args: {user: uid}}

  setpriority:
    doc: Set the nice value of some processes.
    args:
      scope: command
    returns: status
    effects: [changes-process]
    tier: high
    run: all
    unknown: EINVAL
    commands:
      PRIO_PROCESS: &for-thread
        doc: Set it for a thread.
        args: {pid: pid, priority: i32}
        cases:
          - &other-process
            when: {pid: {not: [0, self]}}
            run: leader
            why: Only the leader deals with other processes.
      PRIO_PGRP: &for-group
        doc: Set it for a process group.
        args: {group: i32, priority: i32}
        run: refuse
        errno: EPERM
        why: They could include a monitor or another variant.
      PRIO_USER: &for-user
        <<: *for-group
        doc: Set it for a user's processes.
        args: {user: uid, priority: i32}

  nice:
    doc: Add to the thread's nice value.
    args:
      increment: i32
    returns: status
    effects: [changes-process]
    tier: high
    run: all

  ioprio_get:
    doc: Return the highest I/O class and priority of some processes.
    args:
      scope: command
    returns: i32
    effects: [inspects]
    tier: moderate
    run: leader
    unknown: EINVAL
    commands:
      IOPRIO_WHO_PROCESS: *of-thread
      IOPRIO_WHO_PGRP: *of-group
      IOPRIO_WHO_USER: *of-user

  ioprio_set:
    doc: Set the I/O class and priority of some processes.
    args:
      scope: command
    returns: status
    effects: [changes-process]
    tier: high
    run: all
    unknown: EINVAL
    commands:
      IOPRIO_WHO_PROCESS: *for-thread
      IOPRIO_WHO_PGRP: *for-group
      IOPRIO_WHO_USER: *for-user

  sched_setscheduler:
    doc: Set a thread's policy and real-time priority.
    args:
      pid: pid
      policy: scheduling-policy
      priority: {in: scheduling-priority}
    returns: status
    effects: [changes-process]
    tier: high
    run: all
    cases: [*other-process]

  sched_getscheduler:
    doc: Return a thread's policy.
    args:
      pid: pid
    returns: scheduling-policy
    effects: [inspects]
    tier: moderate
    run: leader

  sched_setparam:
    doc: Set a thread's real-time priority.
    args:
      pid: pid
      priority: {in: scheduling-priority}
    returns: status
    effects: [changes-process]
    tier: high
    run: all
    cases: [*other-process]

  sched_getparam:
    doc: Read a thread's real-time priority.
    args:
      pid: pid
      priority: {out: scheduling-priority}
    returns: status
    effects: [inspects]
    tier: moderate
    run: leader

  sched_setattr:
    doc: Set a thread's policy and all its parameters.
    args:
      pid: pid
      attributes:
        unpack: sched_attr
        fields:
          size: u32
          policy: {type: scheduling-policy, field: sched_policy}
          options: {type: scheduling-flags, field: sched_flags}
          nice: {type: i32, field: sched_nice}
          priority: {type: u32, field: sched_priority}
          runtime: {type: u64, field: sched_runtime}
          deadline: {type: u64, field: sched_deadline}
          period: {type: u64, field: sched_period}
          least_use: &clamp
            in: u32
            inline: true
            field: sched_util_min
            when: {size: {is: SCHED_ATTR_SIZE_VER1}}
          most_use: {<<: *clamp, field: sched_util_max}
      flags: x32
    returns: status
    effects: [changes-process]
    tier: high
    run: all
    cases:
      - when: {size: {not: [0, SCHED_ATTR_SIZE_VER0, SCHED_ATTR_SIZE_VER1]}}
        run: refuse
        errno: E2BIG
        why: A struct of another size may have fields that are not compared.
      - *other-process

  sched_getattr:
    doc: Read a thread's policy and all its parameters.
    args:
      pid: pid
      attributes: {out: scheduling-attributes, size: size}
      size: u32
      flags: x32
    returns: status
    effects: [inspects]
    tier: moderate
    run: leader

  sched_get_priority_max:
    doc: Return a policy's highest priority.
    args:
      policy: scheduling-policy
    returns: i32
    effects: [inspects]
    tier: moderate
    run: leader

  sched_get_priority_min:
    doc: Return a policy's lowest priority.
    args:
      policy: scheduling-policy
    returns: i32
    effects: [inspects]
    tier: moderate
    run: leader

  sched_rr_get_interval:
    doc: Read the length of a thread's time slice.
    args:
      pid: pid
      slice: {out: timespec}
    returns: status
    effects: [inspects]
    tier: moderate
    run: leader
    forms:
      sched_rr_get_interval: {as: {slice: __kernel_old_timespec}}
      sched_rr_get_interval_time64: {}

  sched_setaffinity:
    doc: Set the processors that a thread may run on.
    args:
      pid: pid
      size: u32
      cpus: {in: bits, size: size}
    returns: status
    effects: [changes-process]
    tier: high
    run: all
    cases: [*other-process]

  sched_getaffinity:
    doc: Read the processors that a thread may run on.
    args:
      pid: pid
      size: {capacity: cpus, type: u32}
      cpus: {out: bits, size: result}
    returns: size
    effects: [inspects]
    tier: moderate
    run: leader

  getcpu:
    doc: Read the processor and the NUMA node that the thread is running on.
    args:
      cpu: {out: u32}
      node: {out: u32}
      cache: {type: address, ignored: The kernel no longer uses it.}
    returns: status
    effects: [inspects]
    tier: moderate
    run: leader
