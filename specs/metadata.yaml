# Looking at files and directories without changing them.
version: 1

headers: [asm/stat.h, linux/fcntl.h, linux/stat.h]

flags:
  lookup-flags:
    names: [AT_SYMLINK_NOFOLLOW, AT_EMPTY_PATH, AT_STATX_FORCE_SYNC, AT_STATX_DONT_SYNC]
    ignored: {AT_NO_AUTOMOUNT: "The stat family implies it, so a libc may add it to statx."}
  status-fields:
    names: [STATX_BASIC_STATS, STATX_TYPE, STATX_MODE, STATX_NLINK, STATX_UID, STATX_GID,
            STATX_ATIME, STATX_MTIME, STATX_CTIME, STATX_INO, STATX_SIZE, STATX_BLOCKS, STATX_BTIME,
            STATX_MNT_ID, STATX_DIOALIGN, STATX_MNT_ID_UNIQUE, STATX_SUBVOL, STATX_WRITE_ATOMIC,
            STATX_DIO_READ_ALIGN]
  access-mode:
    names: [R_OK, W_OK, X_OK]
  access-flags:
    names: [AT_EACCESS, AT_SYMLINK_NOFOLLOW, AT_EMPTY_PATH]

structs:
  file-status:
    native: statx
    fields:
      stx_mask: status-fields
      stx_blksize: u32
      stx_attributes: x64
      stx_nlink: u32
      stx_uid: uid
      stx_gid: uid
      stx_mode: mode
      stx_ino: u64
      stx_size: u64
      stx_blocks: u64
      stx_attributes_mask: x64
      stx_atime.tv_sec: i64
      stx_atime.tv_nsec: u32
      stx_btime.tv_sec: i64
      stx_btime.tv_nsec: u32
      stx_ctime.tv_sec: i64
      stx_ctime.tv_nsec: u32
      stx_mtime.tv_sec: i64
      stx_mtime.tv_nsec: u32
      stx_rdev: {type: x64, from: {major: stx_rdev_major, minor: stx_rdev_minor}}
      stx_dev: {type: x64, from: {major: stx_dev_major, minor: stx_dev_minor}}
      stx_mnt_id: u64
      stx_dio_mem_align: u32
      stx_dio_offset_align: u32
      stx_subvol: u64
      stx_atomic_write_unit_min: u32
      stx_atomic_write_unit_max: u32
      stx_atomic_write_segments_max: u32
      stx_dio_read_offset_align: u32
      stx_atomic_write_unit_max_opt: u32
    unused:
      __st_ino: The low half of st_ino, for programs older than stat64.
      "*__*": Padding and reserved space.
    forms:
      stat: &stat-layout
        fields:
          stx_blksize: st_blksize
          stx_nlink: st_nlink
          stx_uid: st_uid
          stx_gid: st_gid
          stx_mode: st_mode
          stx_ino: st_ino
          stx_size: st_size
          stx_blocks: st_blocks
          stx_atime.tv_sec: st_atime
          stx_atime.tv_nsec: st_atime_nsec
          stx_ctime.tv_sec: st_ctime
          stx_ctime.tv_nsec: st_ctime_nsec
          stx_mtime.tv_sec: st_mtime
          stx_mtime.tv_nsec: st_mtime_nsec
          stx_rdev: st_rdev
          stx_dev: st_dev
        implies: {stx_mask: STATX_BASIC_STATS}
        lacks: [stx_attributes*, stx_btime.*, stx_mnt_id, stx_dio_*, stx_subvol, stx_atomic_*]
      stat64: *stat-layout

  old-file-status:
    native: __old_kernel_stat
    fields:
      st_dev: x16
      st_ino: u16
      st_mode: mode
      st_nlink: u16
      st_uid: uid
      st_gid: uid
      st_rdev: x16
      st_size: u32
      st_atime: u32
      st_mtime: u32
      st_ctime: u32

  directory-entry:
    native: linux_dirent64
    fields: {d_ino: u64, d_off: position, d_type: u8}
    record: {length: d_reclen, text: d_name}
    forms:
      linux_dirent: {trailer: d_type}

calls:
  statx:
    doc: Read a file's metadata.
    args:
      dirfd: fd
      path: path
      flags: lookup-flags
      mask: status-fields
      status: {out: file-status}
    returns: status
    effects: [inspects]
    tier: moderate
    run: leader
    cases:
      - &private-file
        when: {dirfd: {is: private}, path: {is: empty}}
        tier: none
        run: local
        why: Each variant inspects its own copy of a private file.
      - &private-path
        when: {flags: {none: [AT_SYMLINK_NOFOLLOW]}, path: {is: private}}
        tier: none
        run: local
        why: Each variant looks for private files in its own root.
    forms:
      newfstatat: &stat-at
        args: [dirfd, path, status, flags]
        implies: {mask: STATX_BASIC_STATS}
        as: {status: stat}
      stat: &stat
        args: [path, status]
        implies: {dirfd: AT_FDCWD, flags: 0, mask: STATX_BASIC_STATS}
        as: {status: stat}
      lstat: &lstat
        args: [path, status]
        implies: {dirfd: AT_FDCWD, flags: AT_SYMLINK_NOFOLLOW, mask: STATX_BASIC_STATS}
        as: {status: stat}
      fstat: &fstat
        args: [dirfd, status]
        implies: {path: "", flags: AT_EMPTY_PATH, mask: STATX_BASIC_STATS}
        as: {status: stat}
      fstatat64: {<<: *stat-at, as: {status: stat64}}
      stat64: {<<: *stat, as: {status: stat64}}
      lstat64: {<<: *lstat, as: {status: stat64}}
      fstat64: {<<: *fstat, as: {status: stat64}}

  oldstat:
    doc: Read a file's metadata, with 16 bits for its inode number.
    args:
      dirfd: fd
      path: path
      flags: lookup-flags
      status: {out: old-file-status}
    returns: status
    effects: [inspects]
    tier: moderate
    run: leader
    cases: [*private-file, *private-path]
    forms:
      oldstat: {implies: {dirfd: AT_FDCWD, flags: 0}}
      oldlstat: {implies: {dirfd: AT_FDCWD, flags: AT_SYMLINK_NOFOLLOW}}
      oldfstat: {implies: {path: "", flags: AT_EMPTY_PATH}}

  faccessat2:
    doc: Check whether a file may be accessed.
    args:
      dirfd: fd
      path: path
      mode: access-mode
      flags: access-flags
    returns: status
    effects: [inspects]
    tier: moderate
    run: leader
    cases: [*private-path]
    forms:
      faccessat: {args: [dirfd, path, mode], implies: {flags: 0}}
      access: {args: [path, mode], implies: {dirfd: AT_FDCWD, flags: 0}}

  readlinkat:
    doc: Read the target of a symbolic link.
    args:
      dirfd: fd
      path: path
      target: {out: bytes, length: result}
      size: {capacity: target, type: i32}
    returns: size
    effects: [inspects]
    tier: moderate
    run: leader
    forms:
      readlink: {args: [path, target, size], implies: {dirfd: AT_FDCWD}}

  getdents64:
    doc: Read a directory's entries.
    args:
      fd: fd
      entries: {out: directory-entry, length: result}
      size: {capacity: entries, type: u32}
    returns: size
    effects: [reads]
    tier: moderate
    run: leader
    cases:
      - when: {fd: {is: private}}
        tier: none
        run: local
        why: Each variant lists its own copy of a private folder.
    forms:
      getdents: {as: {entries: linux_dirent}}

  getcwd:
    doc: Read the path of the working directory.
    args:
      path: {out: bytes, length: result}
      size: {capacity: path}
    returns: size
    effects: [inspects]
    tier: moderate
    run: leader
