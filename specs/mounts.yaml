# Changing the tree of mounts.
version: 1

headers: [linux/fcntl.h, linux/mount.h, supplement/files.h]

flags:
  mount-flags:
    type: ulong
    names: [MS_RDONLY, MS_NOSUID, MS_NODEV, MS_NOEXEC, MS_SYNCHRONOUS, MS_REMOUNT, MS_MANDLOCK,
            MS_DIRSYNC, MS_NOSYMFOLLOW, MS_NOATIME, MS_NODIRATIME, MS_BIND, MS_MOVE, MS_REC,
            MS_SILENT, MS_POSIXACL, MS_UNBINDABLE, MS_PRIVATE, MS_SLAVE, MS_SHARED, MS_RELATIME,
            MS_I_VERSION, MS_STRICTATIME, MS_LAZYTIME]
  unmount-flags:
    names: [MNT_FORCE, MNT_DETACH, MNT_EXPIRE, UMOUNT_NOFOLLOW]
  fsopen-flags:
    names: [FSOPEN_CLOEXEC]
  fspick-flags:
    names: [FSPICK_CLOEXEC, FSPICK_SYMLINK_NOFOLLOW, FSPICK_NO_AUTOMOUNT, FSPICK_EMPTY_PATH]
  fsmount-flags:
    names: [FSMOUNT_CLOEXEC, FSMOUNT_NAMESPACE]
  move-mount-flags:
    names: [MOVE_MOUNT_F_SYMLINKS, MOVE_MOUNT_F_AUTOMOUNTS, MOVE_MOUNT_F_EMPTY_PATH,
            MOVE_MOUNT_T_SYMLINKS, MOVE_MOUNT_T_AUTOMOUNTS, MOVE_MOUNT_T_EMPTY_PATH,
            MOVE_MOUNT_SET_GROUP, MOVE_MOUNT_BENEATH]
  mount-tree-flags:
    names: [OPEN_TREE_CLONE, OPEN_TREE_NAMESPACE, OPEN_TREE_CLOEXEC, AT_EMPTY_PATH, AT_NO_AUTOMOUNT,
            AT_RECURSIVE, AT_SYMLINK_NOFOLLOW]
  mount-attributes:
    type: u64
    names: [MOUNT_ATTR_RDONLY, MOUNT_ATTR_NOSUID, MOUNT_ATTR_NODEV, MOUNT_ATTR_NOEXEC,
            MOUNT_ATTR_NOATIME, MOUNT_ATTR_STRICTATIME, MOUNT_ATTR_NODIRATIME, MOUNT_ATTR_IDMAP,
            MOUNT_ATTR_NOSYMFOLLOW]

calls:
  # The binary options that nfs and coda also accept are compared only up to their first zero byte.
  mount:
    doc: Mount a file system, or bind, move or change a mount.
    args:
      source: string
      target: path
      type: string
      flags: mount-flags
      options: string
    returns: status
    effects: [changes-files, changes-system]
    tier: high
    run: leader

  umount2:
    doc: Remove a mount.
    args:
      target: path
      flags: unmount-flags
    returns: status
    effects: [changes-files, changes-system]
    tier: high
    run: leader
    forms:
      umount: {implies: {flags: 0}}

  pivot_root:
    doc: Make another mount the root of the namespace.
    args:
      new_root: path
      put_old: path
    returns: status
    effects: [changes-process, changes-system]
    tier: high
    run: leader

  fsopen:
    doc: Begin to configure a new file system.
    args:
      type: string
      flags: fsopen-flags
    returns: new-fd
    effects: [opens]
    tier: moderate
    run: leader

  fspick:
    doc: Begin to reconfigure a mounted file system.
    args:
      dirfd: fd
      path: path
      flags: fspick-flags
    returns: new-fd
    effects: [opens]
    tier: moderate
    run: leader

  # An argument named no_... must be zero, or the call fails.
  fsconfig:
    doc: Configure a file system.
    args:
      fd: fd
      command: command
    returns: status
    effects: [changes-system]
    tier: high
    run: leader
    unknown: EOPNOTSUPP
    commands:
      FSCONFIG_SET_FLAG:
        doc: Set a parameter that has no value.
        args: {key: string, no_value: ulong, no_number: i32}
      FSCONFIG_SET_STRING:
        doc: Set a parameter to some text.
        args: {key: string, value: string, no_number: i32}
      FSCONFIG_SET_BINARY:
        doc: Set a parameter to some bytes.
        args: {key: string, value: {in: bytes, length: size, most: 1048576}, size: i32}
      FSCONFIG_SET_PATH:
        doc: Set a parameter to a path.
        args: {key: string, path: path, dirfd: fd}
      FSCONFIG_SET_PATH_EMPTY:
        doc: Set a parameter to a path, which may be empty.
        args: {key: string, path: path, dirfd: fd}
      FSCONFIG_SET_FD:
        doc: Set a parameter to an open file.
        args: {key: string, no_value: ulong, file: fd}
      FSCONFIG_CMD_CREATE:
        doc: Create the file system, or find one that exists.
        args: &no-parameter {no_key: ulong, no_value: ulong, no_number: i32}
        effects: &applies [changes-files, changes-system]
      FSCONFIG_CMD_CREATE_EXCL:
        doc: Create the file system, which must not exist.
        args: *no-parameter
        effects: *applies
      FSCONFIG_CMD_RECONFIGURE:
        doc: Apply the parameters to the mounted file system.
        args: *no-parameter
        effects: *applies

  fsmount:
    doc: Make a mount of a configured file system, not yet attached anywhere.
    args:
      fd: fd
      flags: fsmount-flags
      attributes: mount-attributes
    returns: new-fd
    effects: [opens, changes-system]
    tier: high
    run: leader
    forms:
      fsmount: {as: {attributes: u32}}

  move_mount:
    doc: Attach a mount, or move it.
    args:
      from_dirfd: fd
      from_path: path
      to_dirfd: fd
      to_path: path
      flags: move-mount-flags
    returns: status
    effects: [changes-files, changes-system]
    tier: high
    run: leader

  open_tree_attr:
    doc: Open a mount, or a copy of it, and perhaps change its attributes.
    args:
      dirfd: fd
      path: path
      flags: mount-tree-flags
      change:
        unpack: mount_attr
        size: size
        optional: true
        fields: &mount-change
          attr_set: mount-attributes
          attr_clr: mount-attributes
          propagation: x64
          userns_fd: {type: fd, when: {attr_set: {any: [MOUNT_ATTR_IDMAP]}}}
      size: size
    returns: new-fd
    effects: [opens, changes-system]
    tier: high
    run: leader
    forms:
      open_tree:
        args: [dirfd, path, flags]
        implies: {change: 0, attr_set: 0, attr_clr: 0, propagation: 0, userns_fd: 0}

  mount_setattr:
    doc: Change the attributes of a mount, or of all below it.
    args:
      dirfd: fd
      path: path
      flags: mount-tree-flags
      change: {unpack: mount_attr, size: size, fields: *mount-change}
      size: size
    returns: status
    effects: [changes-system]
    tier: high
    run: leader
