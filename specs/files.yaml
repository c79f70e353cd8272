# Changing the names, sizes, owners and times of files.
version: 1

headers: [linux/fcntl.h, linux/fs.h, linux/time_types.h, supplement/files.h]

flags:
  unlink-flags:
    names: [AT_REMOVEDIR]
  rename-flags:
    names: [RENAME_NOREPLACE, RENAME_EXCHANGE, RENAME_WHITEOUT]
  link-flags:
    names: [AT_SYMLINK_FOLLOW, AT_EMPTY_PATH]
  change-flags:
    names: [AT_SYMLINK_NOFOLLOW, AT_EMPTY_PATH]

structs:
  file-time:
    native: __kernel_timespec
    fields:
      tv_nsec: long
      tv_sec: {type: i64, when: {tv_nsec: {not: [UTIME_NOW, UTIME_OMIT]}}}
    forms:
      __kernel_old_timespec: {}
      __kernel_old_timeval: {fields: {tv_nsec: {from: tv_usec, scale: 1000}}}
      utimbuf_half: {implies: {tv_nsec: 0}}

calls:
  mkdirat:
    doc: Create a directory.
    args:
      dirfd: fd
      path: path
      mode: mode
    returns: status
    effects: [changes-files]
    tier: high
    run: leader
    cases:
      - when: {mode: {is: 0700}}
        benign: {temporary-names: [XXXXXX, tmp.XXXXXXXXXX]}
        why: mkdtemp(3) and mktemp(1) draw their names from addresses, which differ by design.
    forms:
      mkdir: {args: [path, mode], implies: {dirfd: AT_FDCWD}}

  mknodat:
    doc: Create a pipe, socket or device file.
    args:
      dirfd: fd
      path: path
      mode: mode
      device: x32
    returns: status
    effects: [changes-files]
    tier: high
    run: leader
    forms:
      mknod: {args: [path, mode, device], implies: {dirfd: AT_FDCWD}}

  unlinkat:
    doc: Remove a name.
    args:
      dirfd: fd
      path: path
      flags: unlink-flags
    returns: status
    effects: [changes-files]
    tier: high
    run: leader
    forms:
      unlink: {args: [path], implies: {dirfd: AT_FDCWD, flags: 0}}
      rmdir: {args: [path], implies: {dirfd: AT_FDCWD, flags: AT_REMOVEDIR}}

  renameat2:
    doc: Move a name.
    args:
      old_dirfd: fd
      old_path: path
      new_dirfd: fd
      new_path: path
      flags: rename-flags
    returns: status
    effects: [changes-files]
    tier: high
    run: leader
    forms:
      renameat: {args: [old_dirfd, old_path, new_dirfd, new_path], implies: {flags: 0}}
      rename: &two-paths
        args: [old_path, new_path]
        implies: {old_dirfd: AT_FDCWD, new_dirfd: AT_FDCWD, flags: 0}

  linkat:
    doc: Give a file another name.
    args:
      old_dirfd: fd
      old_path: path
      new_dirfd: fd
      new_path: path
      flags: link-flags
    returns: status
    effects: [changes-files]
    tier: high
    run: leader
    forms:
      link: *two-paths

  symlinkat:
    doc: Create a symbolic link.
    args:
      target: string
      dirfd: fd
      path: path
    returns: status
    effects: [changes-files]
    tier: high
    run: leader
    forms:
      symlink: {args: [target, path], implies: {dirfd: AT_FDCWD}}

  truncate:
    doc: Set the size of a file.
    args:
      path: path
      length: offset
    returns: status
    effects: [changes-files]
    tier: high
    run: leader
    forms:
      truncate: {as: {length: long}}
      truncate64: {}

  ftruncate:
    doc: Set the size of an open file.
    args:
      fd: fd
      length: offset
    returns: status
    effects: [changes-files]
    tier: high
    run: leader
    forms:
      ftruncate: {as: {length: long}}
      ftruncate64: {}

  fallocate:
    doc: Reserve or release a range of a file's storage.
    args:
      fd: fd
      mode: x32
      offset: offset
      length: offset
    returns: status
    effects: [changes-files]
    tier: high
    run: leader

  fchmodat2:
    doc: Set a file's permissions.
    args:
      dirfd: fd
      path: path
      mode: mode
      flags: change-flags
    returns: status
    effects: [changes-files]
    tier: high
    run: leader
    forms:
      fchmodat: {args: [dirfd, path, mode], implies: {flags: 0}}
      chmod: {args: [path, mode], implies: {dirfd: AT_FDCWD, flags: 0}}
      fchmod: {args: [dirfd, mode], implies: {path: "", flags: AT_EMPTY_PATH}}

  fchownat:
    doc: Set a file's owner and group.
    args:
      dirfd: fd
      path: path
      owner: uid
      group: uid
      flags: change-flags
    returns: status
    effects: [changes-files]
    tier: high
    run: leader
    forms:
      chown32: &chown
        args: [path, owner, group]
        implies: {dirfd: AT_FDCWD, flags: 0}
      lchown32: &lchown
        args: [path, owner, group]
        implies: {dirfd: AT_FDCWD, flags: AT_SYMLINK_NOFOLLOW}
      fchown32: &fchown
        args: [dirfd, owner, group]
        implies: {path: "", flags: AT_EMPTY_PATH}
      chown:
        - {<<: *chown, abis: [16-bit-ids], as: &short-ids {owner: u16, group: u16}}
        - *chown
      lchown:
        - {<<: *lchown, abis: [16-bit-ids], as: *short-ids}
        - *lchown
      fchown:
        - {<<: *fchown, abis: [16-bit-ids], as: *short-ids}
        - *fchown

  utimensat:
    doc: Set a file's access and modification times.
    args:
      dirfd: fd
      path: path
      times: {in: file-time, length: 2}
      flags: change-flags
    returns: status
    effects: [changes-files]
    tier: high
    run: leader
    forms:
      utimensat: {as: {times: __kernel_old_timespec}}
      utimensat_time64: {}
      futimesat: {implies: {flags: 0}, as: {times: __kernel_old_timeval}}
      utimes: {implies: {dirfd: AT_FDCWD, flags: 0}, as: {times: __kernel_old_timeval}}
      utime: {implies: {dirfd: AT_FDCWD, flags: 0}, as: {times: utimbuf_half}}

  chdir:
    doc: Change the working directory.
    args:
      path: path
    returns: status
    effects: [changes-process]
    tier: high
    run: leader

  fchdir:
    doc: Change the working directory to an open one.
    args:
      fd: fd
    returns: status
    effects: [changes-process]
    tier: high
    run: leader

  chroot:
    doc: Change the root directory.
    args:
      path: path
    returns: status
    effects: [changes-process]
    tier: high
    run: leader

  umask:
    doc: Set the permissions that new files are denied.
    args:
      mask: mode
    returns: mode
    effects: [changes-process]
    tier: high
    run: leader
