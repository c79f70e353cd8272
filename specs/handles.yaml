# File handles: names for a file that do not depend on its path.
version: 1

headers: [linux/fcntl.h, supplement/files.h]

flags:
  handle-flags:
    names: [AT_SYMLINK_FOLLOW, AT_EMPTY_PATH, AT_HANDLE_FID, AT_HANDLE_MNT_ID_UNIQUE,
            AT_HANDLE_CONNECTABLE]

calls:
  name_to_handle_at:
    doc: Get a handle for a file, and the id of its mount.
    args:
      dirfd: fd
      path: path
      flags: handle-flags
      handle:
        unpack: file_handle
        fields:
          size:
            capacity: data
            inout: u32
            compared: true
            after: always
            inline: true
            field: handle_bytes
          type: {out: i32, after: overflow, inline: true, field: handle_type}
          data: {out: bytes, length: size, inline: true, field: f_handle}
      mount: {out: i32, after: overflow, when: {flags: {none: [AT_HANDLE_MNT_ID_UNIQUE]}}}
      unique_mount: {out: u64, after: overflow, when: {flags: {any: [AT_HANDLE_MNT_ID_UNIQUE]}}}
    returns: status
    effects: [inspects]
    tier: moderate
    run: leader
    forms:
      name_to_handle_at:
        args: [dirfd, path, handle, mount, flags]
        shares: {unique_mount: {with: mount}}

  open_by_handle_at:
    doc: Open the file that a handle names.
    args:
      mount_fd: fd
      handle:
        unpack: file_handle
        fields:
          size: {type: u32, field: handle_bytes}
          type: {type: i32, field: handle_type}
          data: {in: bytes, length: size, most: MAX_HANDLE_SZ, inline: true, field: f_handle}
      flags: open-flags
    returns: new-fd
    effects: [opens]
    tier: moderate
    run: leader
    cases:
      - when: {flags: {any: [O_CREAT, O_TRUNC, O_TMPFILE]}}
        effects: [opens, changes-files]
        tier: high
        why: It changes the file system before any later check could stop it.
