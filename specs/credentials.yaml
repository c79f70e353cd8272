# User ids, group ids and capabilities. Every variant changes its own, so that none keeps rights
# which the program has given up.
version: 1

headers: [linux/capability.h, linux/limits.h]

enums:
  capability-version:
    names: [_LINUX_CAPABILITY_VERSION_1, _LINUX_CAPABILITY_VERSION_2, _LINUX_CAPABILITY_VERSION_3]

structs:
  capability-sets:
    native: __user_cap_data_struct
    fields: {effective: x32, permitted: x32, inheritable: x32}

calls:
  getuid:
    doc: Read the real user id.
    returns: uid
    effects: [inspects]
    tier: moderate
    run: leader
    forms:
      getuid: &short-id {abis: [16-bit-ids], as: {result: u16}}
      getuid32: {}

  geteuid:
    doc: Read the effective user id.
    returns: uid
    effects: [inspects]
    tier: moderate
    run: leader
    forms:
      geteuid: *short-id
      geteuid32: {}

  getgid:
    doc: Read the real group id.
    returns: uid
    effects: [inspects]
    tier: moderate
    run: leader
    forms:
      getgid: *short-id
      getgid32: {}

  getegid:
    doc: Read the effective group id.
    returns: uid
    effects: [inspects]
    tier: moderate
    run: leader
    forms:
      getegid: *short-id
      getegid32: {}

  getgroups:
    doc: Read the supplementary group ids.
    args:
      size: {capacity: groups, type: i32}
      groups: {out: uid, length: result}
    returns: size
    effects: [inspects]
    tier: moderate
    run: leader
    forms:
      getgroups: {abis: [16-bit-ids], as: {groups: u16}}
      getgroups32: {}

  getresuid:
    doc: Read the real, effective and saved user ids.
    args:
      real: {out: uid}
      effective: {out: uid}
      saved: {out: uid}
    returns: status
    effects: [inspects]
    tier: moderate
    run: leader
    forms:
      getresuid: &three-short-ids {abis: [16-bit-ids], as: {real: u16, effective: u16, saved: u16}}
      getresuid32: {}

  getresgid:
    doc: Read the real, effective and saved group ids.
    args:
      real: {out: uid}
      effective: {out: uid}
      saved: {out: uid}
    returns: status
    effects: [inspects]
    tier: moderate
    run: leader
    forms:
      getresgid: *three-short-ids
      getresgid32: {}

  setuid:
    doc: Set the effective user id, and with privilege the real and saved ones.
    args:
      id: uid
    returns: status
    effects: [changes-credentials]
    tier: high
    run: all
    forms:
      setuid: &one-short-id {abis: [16-bit-ids], as: {id: u16}}
      setuid32: {}

  setgid:
    doc: Set the effective group id, and with privilege the real and saved ones.
    args:
      id: uid
    returns: status
    effects: [changes-credentials]
    tier: high
    run: all
    forms:
      setgid: *one-short-id
      setgid32: {}

  setreuid:
    doc: Set the real and effective user ids.
    args:
      real: uid
      effective: uid
    returns: status
    effects: [changes-credentials]
    tier: high
    run: all
    forms:
      setreuid: &two-short-ids {abis: [16-bit-ids], as: {real: u16, effective: u16}}
      setreuid32: {}

  setregid:
    doc: Set the real and effective group ids.
    args:
      real: uid
      effective: uid
    returns: status
    effects: [changes-credentials]
    tier: high
    run: all
    forms:
      setregid: *two-short-ids
      setregid32: {}

  setresuid:
    doc: Set the real, effective and saved user ids.
    args:
      real: uid
      effective: uid
      saved: uid
    returns: status
    effects: [changes-credentials]
    tier: high
    run: all
    forms:
      setresuid: *three-short-ids
      setresuid32: {}

  setresgid:
    doc: Set the real, effective and saved group ids.
    args:
      real: uid
      effective: uid
      saved: uid
    returns: status
    effects: [changes-credentials]
    tier: high
    run: all
    forms:
      setresgid: *three-short-ids
      setresgid32: {}

  setfsuid:
    doc: Set the user id that file access is checked against, and return the one before.
    args:
      id: uid
    returns: u32
    effects: [changes-credentials]
    tier: high
    run: all
    forms:
      setfsuid: *one-short-id
      setfsuid32: {}

  setfsgid:
    doc: Set the group id that file access is checked against, and return the one before.
    args:
      id: uid
    returns: u32
    effects: [changes-credentials]
    tier: high
    run: all
    forms:
      setfsgid: *one-short-id
      setfsgid32: {}

  setgroups:
    doc: Set the supplementary group ids.
    args:
      count: i32
      groups: {in: uid, length: count, most: NGROUPS_MAX}
    returns: status
    effects: [changes-credentials]
    tier: high
    run: all
    forms:
      setgroups: {abis: [16-bit-ids], as: {groups: u16}}
      setgroups32: {}

  capget:
    doc: Read a thread's capabilities, or the version that the kernel prefers.
    args:
      header: &header
        unpack: __user_cap_header_struct
        fields:
          version: capability-version
          pid:
            type: pid
            when:
              version:
                is: &known [_LINUX_CAPABILITY_VERSION_1, _LINUX_CAPABILITY_VERSION_2,
                            _LINUX_CAPABILITY_VERSION_3]
          preferred:
            out: capability-version
            inline: true
            field: version
            after: always
            when: {version: {not: *known}}
      sets:
        out: capability-sets
        length: 2
        when: &wide {version: {is: [_LINUX_CAPABILITY_VERSION_2, _LINUX_CAPABILITY_VERSION_3]}}
      low_sets: {out: capability-sets, when: &narrow {version: {is: _LINUX_CAPABILITY_VERSION_1}}}
    returns: status
    effects: [inspects]
    tier: moderate
    run: leader
    forms:
      capget: &either-width {shares: {low_sets: {with: sets}}}

  capset:
    doc: Set the thread's capabilities.
    args:
      header: *header
      sets: {in: capability-sets, length: 2, when: *wide}
      low_sets: {in: capability-sets, when: *narrow}
    returns: status
    effects: [changes-credentials]
    tier: high
    run: all
    cases:
      - when: {pid: {not: [0, self]}}
        run: leader
        why: Only the leader deals with other processes.
    forms:
      capset: *either-width
