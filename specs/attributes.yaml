# Extended attributes: named values attached to files, such as access control lists.
version: 1

headers: [linux/xattr.h]

flags:
  attribute-flags:
    names: [XATTR_CREATE, XATTR_REPLACE]

calls:
  getxattr:
    doc: Read an attribute of a file.
    args:
      path: path
      name: string
      value: {out: bytes, length: result}
      size: {capacity: value}
    returns: size
    effects: [inspects]
    tier: moderate
    run: leader

  lgetxattr:
    doc: Read an attribute of a file, without following a link.
    args:
      path: path
      name: string
      value: {out: bytes, length: result}
      size: {capacity: value}
    returns: size
    effects: [inspects]
    tier: moderate
    run: leader

  fgetxattr:
    doc: Read an attribute of an open file.
    args:
      fd: fd
      name: string
      value: {out: bytes, length: result}
      size: {capacity: value}
    returns: size
    effects: [inspects]
    tier: moderate
    run: leader

  listxattr:
    doc: List the attributes of a file.
    args:
      path: path
      names: {out: bytes, length: result}
      size: {capacity: names}
    returns: size
    effects: [inspects]
    tier: moderate
    run: leader

  llistxattr:
    doc: List the attributes of a file, without following a link.
    args:
      path: path
      names: {out: bytes, length: result}
      size: {capacity: names}
    returns: size
    effects: [inspects]
    tier: moderate
    run: leader

  flistxattr:
    doc: List the attributes of an open file.
    args:
      fd: fd
      names: {out: bytes, length: result}
      size: {capacity: names}
    returns: size
    effects: [inspects]
    tier: moderate
    run: leader

  setxattr:
    doc: Set an attribute of a file.
    args:
      path: path
      name: string
      value: {in: bytes, length: size}
      size: size
      flags: attribute-flags
    returns: status
    effects: [changes-files]
    tier: high
    run: leader

  lsetxattr:
    doc: Set an attribute of a file, without following a link.
    args:
      path: path
      name: string
      value: {in: bytes, length: size}
      size: size
      flags: attribute-flags
    returns: status
    effects: [changes-files]
    tier: high
    run: leader

  fsetxattr:
    doc: Set an attribute of an open file.
    args:
      fd: fd
      name: string
      value: {in: bytes, length: size}
      size: size
      flags: attribute-flags
    returns: status
    effects: [changes-files]
    tier: high
    run: leader

  removexattr:
    doc: Remove an attribute of a file.
    args:
      path: path
      name: string
    returns: status
    effects: [changes-files]
    tier: high
    run: leader

  lremovexattr:
    doc: Remove an attribute of a file, without following a link.
    args:
      path: path
      name: string
    returns: status
    effects: [changes-files]
    tier: high
    run: leader

  fremovexattr:
    doc: Remove an attribute of an open file.
    args:
      fd: fd
      name: string
    returns: status
    effects: [changes-files]
    tier: high
    run: leader
