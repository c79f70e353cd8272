# A process confining itself: Landlock, the other security modules, and seccomp.
version: 1

headers: [linux/landlock.h, linux/lsm.h, linux/seccomp.h, supplement/system.h]

enums:
  security-attribute:
    names: [LSM_ATTR_CURRENT, LSM_ATTR_EXEC, LSM_ATTR_FSCREATE, LSM_ATTR_KEYCREATE, LSM_ATTR_PREV,
            LSM_ATTR_SOCKCREATE]

flags:
  landlock-rule-flags:
    names: [LANDLOCK_ADD_RULE_QUIET]
  landlock-restrict-flags:
    names: [LANDLOCK_RESTRICT_SELF_LOG_SAME_EXEC_OFF, LANDLOCK_RESTRICT_SELF_LOG_NEW_EXEC_ON,
            LANDLOCK_RESTRICT_SELF_LOG_SUBDOMAINS_OFF, LANDLOCK_RESTRICT_SELF_TSYNC]
  security-attribute-flags:
    names: [LSM_FLAG_SINGLE]

structs:
  landlock-ruleset:
    native: landlock_ruleset_attr
    extensible: true
    fields:
      handled_access_fs: x64
      handled_access_net: x64
      scoped: x64
      quiet_access_fs: x64
      quiet_access_net: x64
      quiet_scoped: x64
  landlock-path-rule:
    native: landlock_path_beneath_attr
    fields: {allowed_access: x64, parent_fd: fd}
  landlock-port-rule:
    native: landlock_net_port_attr
    fields: {allowed_access: x64, port: u64}
  security-context:
    native: lsm_ctx
    extensible: true
    fields: {id: u64, flags: x64, len: u64, ctx_len: u64}
  seccomp-notification-sizes:
    native: seccomp_notif_sizes
    fields: {seccomp_notif: u16, seccomp_notif_resp: u16, seccomp_data: u16}

calls:
  landlock_create_ruleset:
    doc: Create a ruleset, or ask what the kernel's Landlock can do.
    args:
      handled: {in: landlock-ruleset, size: size}
      size: size
      flags: command
    returns: i32
    effects: [inspects]
    tier: moderate
    run: leader
    unknown: EINVAL
    commands:
      LANDLOCK_CREATE_RULESET_NEW:
        doc: Create a ruleset that denies some kinds of access.
        returns: new-fd
        effects: [changes-descriptors]
      LANDLOCK_CREATE_RULESET_VERSION:
        doc: Read the version of the interface.
      LANDLOCK_CREATE_RULESET_ERRATA:
        doc: Read which faults have been fixed.

  landlock_add_rule:
    doc: Add an exception to a ruleset.
    args:
      ruleset: fd
      type: command
    returns: status
    effects: [changes-descriptors]
    tier: moderate
    run: leader
    unknown: EINVAL
    commands:
      LANDLOCK_RULE_PATH_BENEATH:
        doc: Allow access below a directory.
        args: {rule: {in: landlock-path-rule}, flags: landlock-rule-flags}
      LANDLOCK_RULE_NET_PORT:
        doc: Allow the use of a port.
        args: {rule: {in: landlock-port-rule}, flags: landlock-rule-flags}

  # Confining the leader confines all, since it alone reaches shared files and the network.
  landlock_restrict_self:
    doc: Enforce a ruleset on the thread.
    args:
      ruleset: fd
      flags: landlock-restrict-flags
    returns: status
    effects: [changes-credentials]
    tier: high
    run: leader

  lsm_list_modules:
    doc: List the active security modules.
    args:
      modules: {out: u64, span: size}
      size: {capacity: modules, inout: u32, compared: true, after: always}
      flags: x32
    returns: size
    effects: [inspects]
    tier: moderate
    run: leader

  lsm_get_self_attr:
    doc: Read the thread's security contexts.
    args:
      attribute: security-attribute
      contexts: {out: security-context, size: size}
      size: {capacity: contexts, inout: u32, compared: true, after: always}
      flags: security-attribute-flags
      module: {in: u64, when: {flags: {any: [LSM_FLAG_SINGLE]}}}  # the first context's id
    returns: size
    effects: [inspects]
    tier: moderate
    run: leader
    forms:
      lsm_get_self_attr: {shares: {module: {with: contexts}}}

  lsm_set_self_attr:
    doc: Set one of the thread's security contexts.
    args:
      attribute: security-attribute
      context: {in: security-context, size: size}
      size: u32
      flags: x32
    returns: status
    effects: [changes-credentials]
    tier: high
    run: all

  seccomp:
    doc: Filter the thread's syscalls, or ask what filters can do.
    args:
      operation: command
      flags: x32
    returns: status
    effects: [inspects]
    tier: moderate
    run: leader
    unknown: EINVAL
    commands:
      SECCOMP_SET_MODE_STRICT:
        <<: &confinement {effects: [changes-process], tier: high, run: refuse, errno: EINVAL}
        doc: Allow only read, write, exit and sigreturn.
        why: A thread has one mode, and the monitor's filter has set it.
      SECCOMP_SET_MODE_FILTER:
        <<: *confinement
        doc: Add a filter.
        why: Its verdicts, and a listener's, take precedence over those that call the monitor.
      SECCOMP_GET_ACTION_AVAIL:
        doc: Ask whether a filter may give a verdict.
        args: {verdict: {in: x32}}
      SECCOMP_GET_NOTIF_SIZES:
        doc: Read the sizes of a listener's structs.
        args: {sizes: {out: seccomp-notification-sizes}}
