# Disk quotas, through the generic commands and through those that began with XFS.
version: 1

headers: [linux/dqblk_xfs.h, linux/fcntl.h, linux/quota.h, supplement/files.h]

enums:
  quota-type:
    names: [USRQUOTA, GRPQUOTA, PRJQUOTA]

flags:
  quota-fields:
    names: [QIF_BLIMITS, QIF_SPACE, QIF_ILIMITS, QIF_INODES, QIF_BTIME, QIF_ITIME]
  quota-setting-fields:
    names: [IIF_BGRACE, IIF_IGRACE, IIF_FLAGS]
  xfs-quota-fields:
    type: u16
    names: [FS_DQ_ISOFT, FS_DQ_IHARD, FS_DQ_BSOFT, FS_DQ_BHARD, FS_DQ_RTBSOFT, FS_DQ_RTBHARD,
            FS_DQ_BTIMER, FS_DQ_ITIMER, FS_DQ_RTBTIMER, FS_DQ_BWARNS, FS_DQ_IWARNS, FS_DQ_RTBWARNS,
            FS_DQ_BCOUNT, FS_DQ_ICOUNT, FS_DQ_RTBCOUNT, FS_DQ_BIGTIME]

structs:
  quota:
    native: if_dqblk
    fields: &quota
      dqb_valid: quota-fields
      dqb_bhardlimit: {type: u64, when: {dqb_valid: {any: [QIF_BLIMITS]}}}
      dqb_bsoftlimit: {type: u64, when: {dqb_valid: {any: [QIF_BLIMITS]}}}
      dqb_curspace: {type: u64, when: {dqb_valid: {any: [QIF_SPACE]}}}
      dqb_ihardlimit: {type: u64, when: {dqb_valid: {any: [QIF_ILIMITS]}}}
      dqb_isoftlimit: {type: u64, when: {dqb_valid: {any: [QIF_ILIMITS]}}}
      dqb_curinodes: {type: u64, when: {dqb_valid: {any: [QIF_INODES]}}}
      dqb_btime: {type: u64, when: {dqb_valid: {any: [QIF_BTIME]}}}
      dqb_itime: {type: u64, when: {dqb_valid: {any: [QIF_ITIME]}}}
  next-quota:
    native: if_nextdqblk
    fields: {<<: *quota, dqb_id: uid}
  quota-settings:
    native: if_dqinfo
    fields:
      dqi_valid: quota-setting-fields
      dqi_bgrace: {type: u64, when: {dqi_valid: {any: [IIF_BGRACE]}}}
      dqi_igrace: {type: u64, when: {dqi_valid: {any: [IIF_IGRACE]}}}
      dqi_flags: {type: x32, when: {dqi_valid: {any: [IIF_FLAGS]}}}
  xfs-quota:
    native: fs_disk_quota
    fields:
      d_version: &written-i8 {type: i8, ignored: &written The kernel only writes it.}
      d_flags: *written-i8
      d_id: &written-u32 {type: u32, ignored: *written}
      d_fieldmask: xfs-quota-fields
      d_blk_hardlimit: {type: u64, when: {d_fieldmask: {any: [FS_DQ_BHARD]}}}
      d_blk_softlimit: {type: u64, when: {d_fieldmask: {any: [FS_DQ_BSOFT]}}}
      d_ino_hardlimit: {type: u64, when: {d_fieldmask: {any: [FS_DQ_IHARD]}}}
      d_ino_softlimit: {type: u64, when: {d_fieldmask: {any: [FS_DQ_ISOFT]}}}
      d_rtb_hardlimit: {type: u64, when: {d_fieldmask: {any: [FS_DQ_RTBHARD]}}}
      d_rtb_softlimit: {type: u64, when: {d_fieldmask: {any: [FS_DQ_RTBSOFT]}}}
      d_bcount: {type: u64, when: {d_fieldmask: {any: [FS_DQ_BCOUNT]}}}
      d_icount: {type: u64, when: {d_fieldmask: {any: [FS_DQ_ICOUNT]}}}
      d_rtbcount: {type: u64, when: {d_fieldmask: {any: [FS_DQ_RTBCOUNT]}}}
      d_btimer: {type: i32, when: {d_fieldmask: {any: [FS_DQ_BTIMER]}}}
      d_itimer: {type: i32, when: {d_fieldmask: {any: [FS_DQ_ITIMER]}}}
      d_rtbtimer: {type: i32, when: {d_fieldmask: {any: [FS_DQ_RTBTIMER]}}}
      d_btimer_hi: {type: i8, when: {d_fieldmask: {all: [FS_DQ_BTIMER, FS_DQ_BIGTIME]}}}
      d_itimer_hi: {type: i8, when: {d_fieldmask: {all: [FS_DQ_ITIMER, FS_DQ_BIGTIME]}}}
      d_rtbtimer_hi: {type: i8, when: {d_fieldmask: {all: [FS_DQ_RTBTIMER, FS_DQ_BIGTIME]}}}
      d_bwarns: {type: u16, when: {d_fieldmask: {any: [FS_DQ_BWARNS]}}}
      d_iwarns: {type: u16, when: {d_fieldmask: {any: [FS_DQ_IWARNS]}}}
      d_rtbwarns: {type: u16, when: {d_fieldmask: {any: [FS_DQ_RTBWARNS]}}}
    unused: {d_padding*: Padding.}
  xfs-quota-state:
    native: fs_quota_stat
    fields:
      qs_version: i8
      qs_flags: x16
      qs_uquota.qfs_ino: u64
      qs_uquota.qfs_nblks: u64
      qs_uquota.qfs_nextents: u32
      qs_gquota.qfs_ino: u64
      qs_gquota.qfs_nblks: u64
      qs_gquota.qfs_nextents: u32
      qs_incoredqs: u32
      qs_btimelimit: i32
      qs_itimelimit: i32
      qs_rtbtimelimit: i32
      qs_bwarnlimit: u16
      qs_iwarnlimit: u16
    unused: {qs_pad: Padding.}
  versioned-xfs-quota-state:
    native: fs_quota_statv
    fields:
      qs_version: i8
      qs_pad1: *written-i8
      qs_flags: &written-u16 {type: u16, ignored: *written}
      qs_incoredqs: *written-u32
      qs_uquota.qfs_ino: &written-u64 {type: u64, ignored: *written}
      qs_uquota.qfs_nblks: *written-u64
      qs_uquota.qfs_nextents: *written-u32
      qs_uquota.qfs_pad: *written-u32
      qs_gquota.qfs_ino: *written-u64
      qs_gquota.qfs_nblks: *written-u64
      qs_gquota.qfs_nextents: *written-u32
      qs_gquota.qfs_pad: *written-u32
      qs_pquota.qfs_ino: *written-u64
      qs_pquota.qfs_nblks: *written-u64
      qs_pquota.qfs_nextents: *written-u32
      qs_pquota.qfs_pad: *written-u32
      qs_btimelimit: *written-u32
      qs_itimelimit: *written-u32
      qs_rtbtimelimit: *written-u32
      qs_bwarnlimit: *written-u16
      qs_iwarnlimit: *written-u16
      qs_rtbwarnlimit: *written-u16
      qs_pad3: *written-u16
      qs_pad4: *written-u32
      qs_pad2: {type: bytes, ignored: *written}

calls:
  quotactl:
    doc: Read or change the quotas of the file system on a device, or of an open file's.
    args:
      command: command
      type: quota-type
      device: path
      fd: fd
    returns: status
    effects: [changes-files, changes-system]
    tier: high
    run: leader
    unknown: EINVAL
    forms:
      quotactl:
        args: [command, device]
        shares: &type-in-command {type: {with: command, bits: [SUBCMDMASK]}}
        implies: {fd: AT_FDCWD}
      quotactl_fd: {args: [fd, command], shares: *type-in-command, implies: {device: ""}}
    commands:
      QCMD_QUOTAON:
        doc: Turn quotas on.
        args: {format: u32, file: {type: path, when: {fd: {is: AT_FDCWD}}}}
      QCMD_QUOTAOFF:
        doc: Turn quotas off.
      QCMD_SYNC:
        doc: Write the quotas to disk.
      QCMD_GETFMT:
        <<: &query {effects: [inspects], tier: moderate}
        doc: Read the format of the quota file.
        args: {id: &no-id {type: u32, ignored: This command does not use it.}, format: {out: u32}}
      QCMD_GETINFO:
        <<: *query
        doc: Read the grace periods and flags.
        args: {id: *no-id, settings: {out: quota-settings}}
      QCMD_SETINFO:
        doc: Set the grace periods and flags.
        args: {id: *no-id, settings: {in: quota-settings}}
      QCMD_GETQUOTA:
        <<: *query
        doc: Read the limits and usage of a user, a group or a project.
        args: {id: uid, quota: {out: quota}}
      QCMD_GETNEXTQUOTA:
        <<: *query
        doc: Read those of the first id, from a given one on, that has any.
        args: {id: uid, quota: {out: next-quota}}
      QCMD_SETQUOTA:
        doc: Set the limits and usage of a user, a group or a project.
        args: {id: uid, quota: {in: quota}}
      QCMD_XQUOTAON:
        doc: Turn accounting or enforcement on.
        args: &kinds {id: *no-id, kinds: {in: x32}}
      QCMD_XQUOTAOFF:
        doc: Turn accounting or enforcement off.
        args: *kinds
      QCMD_XQUOTARM:
        doc: Free the space that the quotas take.
        args: *kinds
      QCMD_XQUOTASYNC:
        doc: Write the quotas to disk, which the kernel has always done already.
      QCMD_XGETQUOTA:
        <<: *query
        doc: Read the limits and usage of an id, as XFS keeps them.
        args: {id: uid, quota: {out: xfs-quota}}
      QCMD_XGETNEXTQUOTA:
        <<: *query
        doc: Read those of the first id, from a given one on, that has any.
        args: {id: uid, quota: {out: xfs-quota}}
      QCMD_XSETQLIM:
        doc: Set the limits of an id, as XFS keeps them.
        args: {id: uid, quota: {in: xfs-quota}}
      QCMD_XGETQSTAT:
        <<: *query
        doc: Describe the quota files.
        args: {id: *no-id, state: {out: xfs-quota-state}}
      QCMD_XGETQSTATV:
        <<: *query
        doc: Describe the quota files, that for projects too.
        args: {id: *no-id, state: {inout: versioned-xfs-quota-state}}
