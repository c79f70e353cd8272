# Attributes of files: the extended ones, such as access control lists, and the inode's flags.
version: 1

headers: [linux/fcntl.h, linux/fs.h, linux/limits.h, linux/xattr.h]

flags:
  attribute-flags:
    names: [XATTR_CREATE, XATTR_REPLACE]

structs:
  inode-settings:
    native: file_attr
    extensible: true
    fields:
      fa_xflags: x64
      fa_extsize: u32
      fa_nextents: {type: u32, ignored: The kernel only writes it.}
      fa_projid: u32
      fa_cowextsize: u32

calls:
  getxattrat:
    doc: Read an extended attribute.
    args:
      dirfd: fd
      path: path
      lookup: change-flags
      name: string
      arguments:
        unpack: xattr_args
        size: arguments_size
        fields:
          value: {out: bytes, length: result}
          size: {capacity: value}
          flags: attribute-flags
      arguments_size: size
    returns: size
    effects: [inspects]
    tier: moderate
    run: leader
    forms:
      getxattr:
        args: [path, name, value, size]
        implies: {<<: &by-path {dirfd: AT_FDCWD, lookup: 0}, flags: 0}
      lgetxattr:
        args: [path, name, value, size]
        implies: {<<: &by-link {dirfd: AT_FDCWD, lookup: AT_SYMLINK_NOFOLLOW}, flags: 0}
      fgetxattr:
        args: [dirfd, name, value, size]
        implies: {<<: &by-descriptor {path: "", lookup: AT_EMPTY_PATH}, flags: 0}

  setxattrat:
    doc: Set an extended attribute.
    args:
      dirfd: fd
      path: path
      lookup: change-flags
      name: string
      arguments:
        unpack: xattr_args
        size: arguments_size
        fields:
          value: {in: bytes, length: size, most: XATTR_SIZE_MAX}
          size: size
          flags: attribute-flags
      arguments_size: size
    returns: status
    effects: [changes-files]
    tier: high
    run: leader
    forms:
      setxattr: {args: [path, name, value, size, flags], implies: *by-path}
      lsetxattr: {args: [path, name, value, size, flags], implies: *by-link}
      fsetxattr: {args: [dirfd, name, value, size, flags], implies: *by-descriptor}

  listxattrat:
    doc: List a file's extended attributes.
    args:
      dirfd: fd
      path: path
      lookup: change-flags
      names: {out: bytes, length: result}
      size: {capacity: names}
    returns: size
    effects: [inspects]
    tier: moderate
    run: leader
    forms:
      listxattr: {implies: *by-path}
      llistxattr: {implies: *by-link}
      flistxattr: {implies: *by-descriptor}

  removexattrat:
    doc: Remove an extended attribute.
    args:
      dirfd: fd
      path: path
      lookup: change-flags
      name: string
    returns: status
    effects: [changes-files]
    tier: high
    run: leader
    forms:
      removexattr: {implies: *by-path}
      lremovexattr: {implies: *by-link}
      fremovexattr: {implies: *by-descriptor}

  file_getattr:
    doc: Read an inode's flags and project.
    args:
      dirfd: fd
      path: path
      attributes: {out: inode-settings, size: size}
      size: size
      lookup: change-flags
    returns: status
    effects: [inspects]
    tier: moderate
    run: leader

  file_setattr:
    doc: Set an inode's flags and project.
    args:
      dirfd: fd
      path: path
      attributes: {in: inode-settings, size: size}
      size: size
      lookup: change-flags
    returns: status
    effects: [changes-files]
    tier: high
    run: leader
