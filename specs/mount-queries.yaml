# Listing mounts and namespaces. Each request begins with its own size.
version: 1

headers: [linux/mount.h, linux/nsfs.h]

flags:
  statmount-flags:
    names: [STATMOUNT_BY_FD]
  listmount-flags:
    names: [LISTMOUNT_REVERSE]
  mount-status-fields:
    type: u64
    names: [STATMOUNT_SB_BASIC, STATMOUNT_MNT_BASIC, STATMOUNT_PROPAGATE_FROM, STATMOUNT_MNT_ROOT,
            STATMOUNT_MNT_POINT, STATMOUNT_FS_TYPE, STATMOUNT_MNT_NS_ID, STATMOUNT_MNT_OPTS,
            STATMOUNT_FS_SUBTYPE, STATMOUNT_SB_SOURCE, STATMOUNT_OPT_ARRAY, STATMOUNT_OPT_SEC_ARRAY,
            STATMOUNT_SUPPORTED_MASK, STATMOUNT_MNT_UIDMAP, STATMOUNT_MNT_GIDMAP]

structs:
  mount-status:
    native: statmount
    extensible: true
    fields:
      size: u32
      mnt_opts: u32
      mask: mount-status-fields
      sb_dev_major: u32
      sb_dev_minor: u32
      sb_magic: x64
      sb_flags: x32
      fs_type: u32
      mnt_id: u64
      mnt_parent_id: u64
      mnt_id_old: u32
      mnt_parent_id_old: u32
      mnt_attr: mount-attributes
      mnt_propagation: x64
      mnt_peer_group: u64
      mnt_master: u64
      propagate_from: u64
      mnt_root: u32
      mnt_point: u32
      mnt_ns_id: u64
      fs_subtype: u32
      sb_source: u32
      opt_num: u32
      opt_array: u32
      opt_sec_num: u32
      opt_sec_array: u32
      supported_mask: mount-status-fields
      mnt_uidmap_num: u32
      mnt_uidmap: u32
      mnt_gidmap_num: u32
      mnt_gidmap: u32
      __spare2: bytes

calls:
  statmount:
    doc: Describe a mount.
    args:
      request:
        unpack: mnt_id_req
        fields:
          request_size: {type: u32, field: size}
          fd: {type: fd, field: mnt_fd}
          mount: {type: u64, field: mnt_id}
          mask: {type: mount-status-fields, field: param}
          namespace: &namespace
            in: u64
            when: {request_size: {is: MNT_ID_REQ_SIZE_VER1}}
            inline: true
            field: mnt_ns_id
      status: {out: mount-status, size: written}
      size: {capacity: status, compared: true}
      flags: statmount-flags
      written: {out: u32, when: {size: {not: [0, 1, 2, 3]}}}  # the first field of the status
    returns: status
    effects: [inspects]
    tier: moderate
    run: leader
    cases:
      - &unknown-request
        when: {request_size: {not: [MNT_ID_REQ_SIZE_VER0, MNT_ID_REQ_SIZE_VER1]}}
        run: refuse
        errno: E2BIG
        why: A request of another size has fields that would not be compared.
    forms:
      statmount: {shares: {written: {with: status}}}

  listmount:
    doc: List the mounts below one.
    args:
      request:
        unpack: mnt_id_req
        fields:
          request_size: {type: u32, field: size}
          fd: {type: fd, field: mnt_ns_fd}
          mount: {type: u64, field: mnt_id}
          last: {type: u64, field: param}
          namespace: *namespace
      mounts: {out: u64, length: result}
      count: {capacity: mounts}
      flags: listmount-flags
    returns: size
    effects: [inspects]
    tier: moderate
    run: leader
    cases: [*unknown-request]

  listns:
    doc: List namespaces.
    args:
      request:
        unpack: ns_id_req
        fields:
          request_size: {type: u32, field: size}
          spare: u32
          last: {type: u64, field: ns_id}
          types: {type: x32, field: ns_type}
          owner: {type: u64, field: user_ns_id}
        unused: {spare2: The kernel ignores it.}
      namespaces: {out: u64, length: result}
      count: {capacity: namespaces}
      flags: x32
    returns: size
    effects: [inspects]
    tier: moderate
    run: leader
    cases:
      - {<<: *unknown-request, when: {request_size: {not: NS_ID_REQ_SIZE_VER0}}}
