# Creating processes and threads, replacing the program, and waiting for children.
version: 1

headers: [linux/fcntl.h, linux/sched.h, linux/signal.h, linux/wait.h]

enums:
  child-selector:
    type: i32
    names: [P_ALL, P_PID, P_PGID, P_PIDFD]

flags:
  clone-flags:
    type: u64
    names: [CLONE_VM, CLONE_FS, CLONE_FILES, CLONE_SIGHAND, CLONE_PIDFD, CLONE_PTRACE, CLONE_VFORK,
            CLONE_PARENT, CLONE_THREAD, CLONE_NEWNS, CLONE_SYSVSEM, CLONE_SETTLS,
            CLONE_PARENT_SETTID, CLONE_CHILD_CLEARTID, CLONE_DETACHED, CLONE_UNTRACED,
            CLONE_CHILD_SETTID, CLONE_NEWCGROUP, CLONE_NEWUTS, CLONE_NEWIPC, CLONE_NEWUSER,
            CLONE_NEWPID, CLONE_NEWNET, CLONE_NEWTIME, CLONE_IO, CLONE_CLEAR_SIGHAND,
            CLONE_INTO_CGROUP, CLONE_AUTOREAP, CLONE_NNP, CLONE_PIDFD_AUTOKILL, CLONE_EMPTY_MNTNS]
  exec-flags:
    names: [AT_EMPTY_PATH, AT_SYMLINK_NOFOLLOW, AT_EXECVE_CHECK]
  wait-options:
    names: [WNOHANG, WSTOPPED, WEXITED, WCONTINUED, WNOWAIT, __WNOTHREAD, __WALL, __WCLONE]

calls:
  clone3:
    doc: Create a process or a thread.
    args:
      arguments:
        unpack: clone_args
        size: size
        fields:
          flags: clone-flags
          pidfd: {out: new-fd, when: {flags: {any: [CLONE_PIDFD]}}}
          child_tid:
            type: address
            when: {flags: {any: [CLONE_CHILD_SETTID, CLONE_CHILD_CLEARTID]}}
          parent_tid: {out: pid, when: {flags: {any: [CLONE_PARENT_SETTID]}}}
          exit_signal: signal
          stack:
            type: address
            ignored: vfork passes its own stack on some ABIs and none on others, which is the same.
          stack_size: {type: size, ignored: Each ABI's libc chooses its own.}
          tls: {type: address, when: {flags: {any: [CLONE_SETTLS]}}}
          set_tid: {in: pid, length: set_tid_size}
          set_tid_size: size
          cgroup: {type: fd, when: {flags: {any: [CLONE_INTO_CGROUP]}}}
      size: size
    returns: pid
    effects: [changes-process]
    tier: high
    run: all
    hook: clone
    cases:
      - when: {flags: {any: [CLONE_UNTRACED]}}
        run: refuse
        errno: EPERM
        why: The child would run without a monitor.
      - when: {flags: {any: [CLONE_PIDFD, CLONE_INTO_CGROUP, CLONE_NEWPID]}}
        run: refuse
        errno: EINVAL
        why: Followers hold no shared descriptors, and the monitor pairs children by their pids.
      - when: {set_tid_size: {not: 0}}
        run: refuse
        errno: EPERM
        why: Only one variant's child can have a given pid.
      - when: {flags: {any: [CLONE_NEWTIME]}}
        ends-proxy: clock
        why: A time namespace has clocks of its own.
    forms:
      clone:
        - &clone
          abis: [clone-tls-last]
          args: [flags, stack, parent_tid, child_tid, tls]
          as: {flags: u32}
          shares: {exit_signal: {with: flags, bits: [CSIGNAL]}, pidfd: {with: parent_tid}}
          implies: {stack_size: 0, set_tid: 0, set_tid_size: 0, cgroup: 0}
        - {<<: *clone, abis: [clone-stack-first], args: [stack, flags, parent_tid, child_tid, tls]}
        - {<<: *clone, abis: [32-bit, 64-bit], args: [flags, stack, parent_tid, tls, child_tid]}
      fork:
        args: []
        implies: &fork
          flags: 0
          exit_signal: SIGCHLD
          pidfd: 0
          child_tid: 0
          parent_tid: 0
          stack: 0
          stack_size: 0
          tls: 0
          set_tid: 0
          set_tid_size: 0
          cgroup: 0
      vfork:
        args: []
        implies: {<<: *fork, flags: [CLONE_VM, CLONE_VFORK]}

  execveat:
    doc: Replace the program.
    args:
      dirfd: fd
      path: path
      arguments: {in: strings}
      environment: {in: strings}
      flags: exec-flags
    returns: status
    effects: [executes-code, changes-process]
    tier: high
    run: all
    hook: exec
    cases:
      - when: {flags: {any: [AT_EXECVE_CHECK]}}
        run: refuse
        errno: EINVAL
        why: The monitor chooses each variant's build only when it executes one.
    forms:
      execve: {implies: {dirfd: AT_FDCWD, flags: 0}}

  wait4:
    doc: Wait for a child to change state.
    args:
      pid: pid
      status: {out: x32, provided: result}
      options: wait-options
      usage: {out: resource-usage, provided: result}
    returns: pid
    effects: [waits, changes-process]
    tier: high
    run: leader
    hook: wait
    forms:
      waitpid: {implies: {usage: 0}}

  waitid:
    doc: Wait for a child to change state, and learn more about the change.
    args:
      selector: child-selector
      id: i32
      change:
        unpack: siginfo
        optional: true
        fields:
          signal: {out: signal, after: always, inline: true, field: si_signo}
          error: {out: i32, after: always, inline: true, field: si_errno}
          code: {out: i32, after: always, inline: true, field: si_code}
          child: {out: pid, after: always, inline: true, field: _sifields._sigchld._pid}
          user: {out: uid, after: always, inline: true, field: _sifields._sigchld._uid}
          status: {out: i32, after: always, inline: true, field: _sifields._sigchld._status}
        unused: {_si*: The kernel writes only the fields above.}
      options: wait-options
      usage: {out: resource-usage, provided: code}
    returns: status
    effects: [waits, changes-process]
    tier: high
    run: leader
    hook: wait
