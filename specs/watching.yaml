# Watching files for changes. The events arrive through read, and are alike on every ABI.
version: 1

headers: [linux/fanotify.h, linux/fcntl.h, linux/inotify.h]

flags:
  inotify-flags:
    names: [IN_CLOEXEC, IN_NONBLOCK]
  inotify-events:
    names: [IN_ACCESS, IN_MODIFY, IN_ATTRIB, IN_CLOSE_WRITE, IN_CLOSE_NOWRITE, IN_OPEN,
            IN_MOVED_FROM, IN_MOVED_TO, IN_CREATE, IN_DELETE, IN_DELETE_SELF, IN_MOVE_SELF,
            IN_ONLYDIR, IN_DONT_FOLLOW, IN_EXCL_UNLINK, IN_MASK_CREATE, IN_MASK_ADD, IN_ONESHOT]
  fanotify-flags:
    names: [FAN_CLOEXEC, FAN_NONBLOCK, FAN_CLASS_CONTENT, FAN_CLASS_PRE_CONTENT,
            FAN_UNLIMITED_QUEUE, FAN_UNLIMITED_MARKS, FAN_ENABLE_AUDIT, FAN_REPORT_PIDFD,
            FAN_REPORT_TID, FAN_REPORT_FID, FAN_REPORT_DIR_FID, FAN_REPORT_NAME,
            FAN_REPORT_TARGET_FID, FAN_REPORT_FD_ERROR, FAN_REPORT_MNT]
  fanotify-mark-flags:
    names: [FAN_MARK_ADD, FAN_MARK_REMOVE, FAN_MARK_DONT_FOLLOW, FAN_MARK_ONLYDIR, FAN_MARK_MOUNT,
            FAN_MARK_IGNORED_MASK, FAN_MARK_IGNORED_SURV_MODIFY, FAN_MARK_FLUSH,
            FAN_MARK_FILESYSTEM, FAN_MARK_EVICTABLE, FAN_MARK_IGNORE]
  fanotify-events:
    type: u64
    names: [FAN_ACCESS, FAN_MODIFY, FAN_ATTRIB, FAN_CLOSE_WRITE, FAN_CLOSE_NOWRITE, FAN_OPEN,
            FAN_MOVED_FROM, FAN_MOVED_TO, FAN_CREATE, FAN_DELETE, FAN_DELETE_SELF, FAN_MOVE_SELF,
            FAN_OPEN_EXEC, FAN_FS_ERROR, FAN_OPEN_PERM, FAN_ACCESS_PERM, FAN_OPEN_EXEC_PERM,
            FAN_PRE_ACCESS, FAN_MNT_ATTACH, FAN_MNT_DETACH, FAN_EVENT_ON_CHILD, FAN_RENAME,
            FAN_ONDIR]

calls:
  inotify_init1:
    doc: Create a queue of events on files.
    args:
      flags: inotify-flags
    returns: new-fd
    effects: [changes-descriptors]
    tier: moderate
    run: leader
    forms:
      inotify_init: {implies: {flags: 0}}

  inotify_add_watch:
    doc: Watch a file, or change what it is watched for.
    args:
      fd: fd
      path: path
      events: inotify-events
    returns: i32
    effects: [changes-descriptors]
    tier: moderate
    run: leader

  inotify_rm_watch:
    doc: Stop watching a file.
    args:
      fd: fd
      watch: i32
    returns: status
    effects: [changes-descriptors]
    tier: moderate
    run: leader

  fanotify_init:
    doc: Create a group that hears of events on files, mounts or whole file systems.
    args:
      flags: fanotify-flags
      event_flags: open-flags
    returns: new-fd
    effects: [changes-descriptors]
    tier: moderate
    run: leader
    cases:
      - &carries-descriptors
        when: {flags: {none: [FAN_REPORT_FID, FAN_REPORT_DIR_FID, FAN_REPORT_MNT]}}
        run: refuse
        errno: EPERM
        why: Its events would bring descriptors whose files and processes no monitor has judged.
      - <<: *carries-descriptors
        when: {flags: {any: [FAN_REPORT_PIDFD, FAN_CLASS_CONTENT, FAN_CLASS_PRE_CONTENT]}}

  fanotify_mark:
    doc: Change what a group hears of.
    args:
      fd: fd
      flags: fanotify-mark-flags
      events: fanotify-events
      dirfd: {type: fd, when: &one-object {flags: {none: [FAN_MARK_FLUSH]}}}
      path: {type: path, when: *one-object}
    returns: status
    effects: [changes-descriptors]
    tier: moderate
    run: leader
