# Configuring open descriptors, and locking their files.
version: 1

headers: [linux/fcntl.h]

enums:
  lock-type:
    type: i16
    names: &lock-types [F_RDLCK, F_WRLCK, F_UNLCK]
  lease-type:
    type: i32
    names: *lock-types
  owner-type:
    type: i32
    names: [F_OWNER_TID, F_OWNER_PID, F_OWNER_PGRP]

flags:
  descriptor-flags:
    names: [FD_CLOEXEC]
  lock-operation:
    names: [LOCK_SH, LOCK_EX, LOCK_NB, LOCK_UN]
  directory-events:
    names: [DN_ACCESS, DN_MODIFY, DN_CREATE, DN_DELETE, DN_RENAME, DN_ATTRIB, DN_MULTISHOT]
  seals:
    names: [F_SEAL_SEAL, F_SEAL_SHRINK, F_SEAL_GROW, F_SEAL_WRITE, F_SEAL_FUTURE_WRITE, F_SEAL_EXEC]

structs:
  file-lock:
    native: flock
    fields:
      l_type: lock-type
      l_whence: whence
      l_start: offset
      l_len: offset
      l_pid: {type: pid, ignored: "The kernel fills it in, and callers leave it uninitialised."}
    forms:
      flock64: {}
  # Here the kernel insists that l_pid is zero.
  open-file-lock:
    native: flock64
    fields: {l_type: lock-type, l_whence: whence, l_start: offset, l_len: offset, l_pid: pid}
  file-owner:
    native: f_owner_ex
    fields: {type: owner-type, pid: pid}
  delegation:
    native: delegation
    fields: {d_flags: x32, d_type: lock-type, __pad: u16}

calls:
  fcntl:
    doc: Inspect or change an open descriptor.
    args:
      fd: fd
      command: command
    returns: status
    effects: [changes-descriptors]
    tier: moderate
    run: leader
    unknown: EINVAL
    forms:
      fcntl64: {}
    commands:
      F_DUPFD:
        doc: Copy it to the lowest free number at or above a minimum.
        args: {minimum: i32}
        returns: new-fd
      F_DUPFD_CLOEXEC:
        doc: Copy it as F_DUPFD does, and close the copy on exec.
        args: {minimum: i32}
        returns: new-fd
      F_DUPFD_QUERY:
        doc: Ask whether another descriptor is a copy of it.
        args: {other: fd}
        returns: i32
        effects: [inspects]
      F_CREATED_QUERY:
        doc: Ask whether opening it created the file.
        returns: i32
        effects: [inspects]
      F_GETFD:
        doc: Read its own flags.
        returns: descriptor-flags
        effects: [inspects]
        cases:
          - &private-descriptor
            when: {fd: {is: private}}
            tier: none
            run: local
            why: A private descriptor belongs to one variant.
      F_SETFD:
        doc: Set its own flags.
        args: {flags: descriptor-flags}
        cases: [*private-descriptor]
      F_GETFL:
        doc: Read the open file's flags.
        returns: open-flags
        effects: [inspects]
        cases: [*private-descriptor]
      F_SETFL:
        doc: Set the open file's flags.
        args: {flags: open-flags}
      F_GETPIPE_SZ:
        doc: Read a pipe's capacity.
        returns: i32
        effects: [inspects]
      F_SETPIPE_SZ:
        doc: Set a pipe's capacity.
        args: {size: u32}
        returns: i32

      F_GETLK:
        doc: Find the record lock that would block a given one.
        args: {lock: {inout: file-lock}}
        effects: [inspects]
        forms: {F_GETLK64: {as: {lock: flock64}}}
      F_SETLK:
        doc: Take or release a record lock.
        args: {lock: {in: file-lock}}
        effects: [changes-files]
        tier: high
        forms: {F_SETLK64: {as: {lock: flock64}}}
      F_SETLKW:
        doc: Take a record lock, waiting for it if necessary.
        args: {lock: {in: file-lock}}
        effects: [changes-files]
        tier: high
        forms: {F_SETLKW64: {as: {lock: flock64}}}
      F_OFD_GETLK:
        doc: Find the lock that would block a given one of the open file.
        args: {lock: {inout: open-file-lock}}
        effects: [inspects]
      F_OFD_SETLK:
        doc: Take or release a lock that belongs to the open file.
        args: {lock: {in: open-file-lock}}
        effects: [changes-files]
        tier: high
      F_OFD_SETLKW:
        doc: Take a lock that belongs to the open file, waiting for it if necessary.
        args: {lock: {in: open-file-lock}}
        effects: [changes-files]
        tier: high

      F_GETOWN:
        doc: Read who is signalled when it is ready.
        returns: pid
        effects: [inspects]
      F_SETOWN:
        doc: Set who is signalled when it is ready.
        args: {owner: pid}
        effects: [signals]
        tier: high
        ends-proxy: transfer  # A transfer may then raise a signal.
        cases:
          - &process-group
            when: {owner: {is: negative}}
            run: refuse
            errno: EPERM
            why: The process group could hold a monitor or another variant.
      F_GETOWN_EX:
        doc: Read which thread, process or group is signalled when it is ready.
        args: {owner: {out: file-owner}}
        effects: [inspects]
      F_SETOWN_EX:
        doc: Set which thread, process or group is signalled when it is ready.
        args:
          owner:
            unpack: f_owner_ex
            fields: {type: owner-type, pid: pid}
        effects: [signals]
        tier: high
        ends-proxy: transfer  # A transfer may then raise a signal.
        cases:
          - <<: *process-group
            when: {type: {is: F_OWNER_PGRP}, pid: {not: 0}}
      F_GETOWNER_UIDS:
        doc: Read the real and effective user of whoever set its owner.
        args: {users: {out: uid, length: 2}}
        effects: [inspects]
      F_GETSIG:
        doc: Read the signal that its owner gets.
        returns: signal
        effects: [inspects]
      F_SETSIG:
        doc: Set the signal that its owner gets.
        args: {signal: signal}
        effects: [signals]
        tier: high
      F_NOTIFY:
        doc: Ask for a signal when a directory changes.
        args: {events: directory-events}
        effects: [signals]
        tier: high
        ends-proxy: transfer  # A transfer may then raise a signal.

      F_GETLEASE:
        doc: Read its lease.
        returns: lease-type
        effects: [inspects]
      F_SETLEASE:
        doc: Take or release a lease, which holds up others who open the file.
        args: {lease: lease-type}
        effects: [changes-files]
        tier: high
      F_GETDELEG:
        doc: Read its delegation.
        args:
          delegation:
            unpack: delegation
            fields:
              flags: {type: x32, field: d_flags}
              type: {out: lock-type, inline: true, field: d_type}
              reserved: {type: u16, field: __pad}
        effects: [inspects]
      F_SETDELEG:
        doc: Take or release a delegation, which also holds up changes to names and metadata.
        args: {delegation: {in: delegation}}
        effects: [changes-files]
        tier: high

      F_GET_SEALS:
        doc: Read the changes that a file in memory forbids.
        returns: seals
        effects: [inspects]
      F_ADD_SEALS:
        doc: Forbid more changes to a file in memory.
        args: {seals: seals}
        effects: [changes-files]
        tier: high
      F_GET_RW_HINT:
        doc: Read how long the file's data is expected to live.
        args: {hint: {out: u64}}
        effects: [inspects]
      F_SET_RW_HINT:
        doc: Say how long the file's data is expected to live.
        args: {hint: {in: u64}}
        effects: [changes-files]
        tier: high

  flock:
    doc: Take or release a lock on a whole file.
    args:
      fd: fd
      operation: lock-operation
    returns: status
    effects: [changes-files]
    tier: high
    run: leader
