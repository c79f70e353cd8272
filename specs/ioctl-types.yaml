# What the requests in ioctl.yaml point to.
version: 1

headers: [asm/termios.h, linux/fiemap.h, linux/fs.h, supplement/interfaces.h]

flags:
  inode-flags:
    names: [FS_SECRM_FL, FS_UNRM_FL, FS_COMPR_FL, FS_SYNC_FL, FS_IMMUTABLE_FL, FS_APPEND_FL,
            FS_NODUMP_FL, FS_NOATIME_FL, FS_ENCRYPT_FL, FS_INDEX_FL, FS_JOURNAL_DATA_FL,
            FS_NOTAIL_FL, FS_DIRSYNC_FL, FS_TOPDIR_FL, FS_EXTENT_FL, FS_VERITY_FL, FS_NOCOW_FL,
            FS_DAX_FL, FS_PROJINHERIT_FL, FS_CASEFOLD_FL]
  extent-map-flags:
    names: [FIEMAP_FLAG_SYNC, FIEMAP_FLAG_XATTR, FIEMAP_FLAG_CACHE]

structs:
  terminal-settings:
    native: termios
    fields: &settings
      c_iflag: x32
      c_oflag: x32
      c_cflag: x32
      c_lflag: x32
      c_line: u8
      c_cc: bytes
  terminal-settings-with-speeds:
    native: termios2
    fields: {<<: *settings, c_ispeed: u32, c_ospeed: u32}
  window-size:
    native: winsize
    fields: {ws_row: u16, ws_col: u16, ws_xpixel: u16, ws_ypixel: u16}

  inode-attributes:
    native: fsxattr
    fields:
      fsx_xflags: x32
      fsx_extsize: u32
      fsx_nextents: {type: u32, ignored: Only the kernel fills it in.}
      fsx_projid: u32
      fsx_cowextsize: u32
    unused: {fsx_pad: The kernel ignores it and clears it.}
  file-system-uuid:
    native: fsuuid2
    fields: {len: u8, uuid: bytes}
  clone-range:
    native: file_clone_range
    fields: {src_fd: fd, src_offset: u64, src_length: u64, dest_offset: u64}
  file-extent:
    native: fiemap_extent
    fields: {fe_logical: u64, fe_physical: u64, fe_length: u64, fe_flags: x32}
    unused: {"fe_reserved*": The kernel clears it.}

  # Each is a struct ifreq: an interface's name, and one member of a union.
  interface-flags:
    native: ifreq
    fields: {ifr_name: text, ifr_flags: x16}
    unused: &other-members {"ifr_*": Other requests use it.}
  interface-number:
    native: ifreq
    fields: {ifr_name: text, value: {type: i32, from: ifr_ifindex}}
    unused: *other-members
  interface-address:
    native: ifreq
    fields:
      ifr_name: text
      family: {type: address-family, from: ifr_ipv4.sin_family}
      address: {type: bytes, from: ifr_ipv4.sin_addr.s_addr}
    unused: *other-members
  interface-by-index:
    native: ifreq
    fields:
      ifr_name: {type: text, ignored: The kernel fills it in.}
      ifr_ifindex: i32
    unused: *other-members
