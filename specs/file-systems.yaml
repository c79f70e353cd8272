# Facts about whole file systems, and the files that the kernel itself writes to.
version: 1

headers: [asm/statfs.h, supplement/files.h]

flags:
  swap-flags:
    names: [SWAP_FLAG_PREFER, SWAP_FLAG_DISCARD, SWAP_FLAG_DISCARD_ONCE, SWAP_FLAG_DISCARD_PAGES]

structs:
  file-system-status:
    native: statfs
    fields:
      f_type: x64
      f_bsize: u64
      f_blocks: u64
      f_bfree: u64
      f_bavail: u64
      f_files: limit
      f_ffree: limit
      f_fsid.val: bytes
      f_namelen: u64
      f_frsize: u64
      f_flags: x64
    unused: {f_spare: Reserved space.}
    forms:
      statfs64: {}

  free-space:
    native: ustat
    fields: {f_tfree: i32, f_tinode: limit}
    unused: {f_fname: Always empty., f_fpack: Always empty.}
    forms:
      narrow_ustat: {}

calls:
  statfs:
    doc: Describe the file system that holds a path.
    args:
      path: path
      status: {out: file-system-status}
    returns: status
    effects: [inspects]
    tier: moderate
    run: leader
    forms:
      statfs64:
        args: [path, size, status]
        as: {status: statfs64}
        unused: &struct-size {size: The size of the native struct.}

  fstatfs:
    doc: Describe the file system that holds an open file.
    args:
      fd: fd
      status: {out: file-system-status}
    returns: status
    effects: [inspects]
    tier: moderate
    run: leader
    forms:
      fstatfs64: {args: [fd, size, status], as: {status: statfs64}, unused: *struct-size}

  ustat:
    doc: Count the free blocks and inodes on a device.
    args:
      device: x32
      space: {out: free-space}
    returns: status
    effects: [inspects]
    tier: moderate
    run: leader
    forms:
      ustat: {abis: [narrow-ustat], as: {space: narrow_ustat}}

  sysfs:
    doc: Look up the types of file system that the kernel knows.
    args:
      option: command
    returns: i32
    effects: [inspects]
    tier: moderate
    run: leader
    unknown: EINVAL
    commands:
      SYSFS_INDEX:
        doc: Find the index of a type.
        args: {name: string}
      SYSFS_NAME:
        doc: Read the name of the type with an index.
        args: {index: u32}
        run: refuse
        errno: EINVAL
        why: Nothing says how much the kernel writes. /proc/filesystems has the same names.
      SYSFS_COUNT:
        doc: Count the types.

  swapon:
    doc: Start swapping to a file or a device.
    args:
      path: path
      flags: swap-flags
    returns: status
    effects: [changes-files, changes-system]
    tier: high
    run: leader

  swapoff:
    doc: Stop swapping to a file or a device.
    args:
      path: path
    returns: status
    effects: [changes-system]
    tier: high
    run: leader

  acct:
    doc: Record each process that ends in a file, or stop doing so.
    args:
      path: path
    returns: status
    effects: [changes-files, changes-system]
    tier: high
    run: leader
