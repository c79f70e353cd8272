# Administering the kernel: its log, its modules, and stopping or replacing it.
version: 1

headers: [linux/fcntl.h, linux/kexec.h, linux/module.h, linux/reboot.h, supplement/system.h]

enums:
  reboot-command:
    names: [LINUX_REBOOT_CMD_RESTART, LINUX_REBOOT_CMD_RESTART2, LINUX_REBOOT_CMD_HALT,
            LINUX_REBOOT_CMD_POWER_OFF, LINUX_REBOOT_CMD_CAD_ON, LINUX_REBOOT_CMD_CAD_OFF,
            LINUX_REBOOT_CMD_SW_SUSPEND, LINUX_REBOOT_CMD_KEXEC]

flags:
  module-flags:
    names: [MODULE_INIT_IGNORE_MODVERSIONS, MODULE_INIT_IGNORE_VERMAGIC,
            MODULE_INIT_COMPRESSED_FILE]
  module-removal-flags:
    names: [O_NONBLOCK, O_TRUNC]
  kexec-file-flags:
    type: ulong
    names: [KEXEC_FILE_UNLOAD, KEXEC_FILE_ON_CRASH, KEXEC_FILE_NO_INITRAMFS, KEXEC_FILE_DEBUG,
            KEXEC_FILE_NO_CMA, KEXEC_FILE_FORCE_DTB]

calls:
  syslog:
    doc: Read or control the kernel's log.
    args:
      action: command
    returns: i32
    effects: [inspects]
    tier: moderate
    run: leader
    unknown: EINVAL
    commands:
      SYSLOG_ACTION_OPEN:
        doc: Do nothing but check the permission.
      SYSLOG_ACTION_CLOSE:
        doc: Do nothing but check the permission.
      SYSLOG_ACTION_SIZE_UNREAD:
        doc: Count the bytes that nobody has taken.
      SYSLOG_ACTION_SIZE_BUFFER:
        doc: Read the size of the log.
      SYSLOG_ACTION_READ_ALL:
        doc: Read the latest messages.
        args: &messages
          text: {out: bytes, length: result}
          size: {capacity: text, type: i32}
        effects: [reads]
      SYSLOG_ACTION_READ:
        doc: Take the next messages, waiting for one if necessary.
        args: *messages
        effects: [reads]
      SYSLOG_ACTION_READ_CLEAR:
        doc: Read the latest messages, and clear the log.
        args: *messages
        effects: [reads, changes-system]
        tier: high
      SYSLOG_ACTION_CLEAR:
        <<: &change {effects: [changes-system], tier: high}
        doc: Clear the log.
      SYSLOG_ACTION_CONSOLE_OFF:
        <<: *change
        doc: Keep messages off the console.
      SYSLOG_ACTION_CONSOLE_ON:
        <<: *change
        doc: Show messages on the console again.
      SYSLOG_ACTION_CONSOLE_LEVEL:
        <<: *change
        doc: Set how urgent a message must be to reach the console.
        args: {text: {type: ulong, ignored: This command does not use it.}, level: i32}

  init_module:
    doc: Load a module from memory.
    args:
      image: {in: bytes, length: size}
      size: size
      parameters: &parameters {in: text, length: 2147483647}
    returns: status
    effects: [executes-code, changes-system]
    tier: high
    run: leader

  finit_module:
    doc: Load a module from a file.
    args:
      fd: fd
      parameters: *parameters
      flags: module-flags
    returns: status
    effects: [executes-code, changes-system]
    tier: high
    run: leader

  delete_module:
    doc: Unload a module.
    args:
      name: string
      flags: module-removal-flags
    returns: status
    effects: [executes-code, changes-system]
    tier: high
    run: leader

  kexec_file_load:
    doc: Load a kernel to start later, or unload it.
    args:
      flags: kexec-file-flags
      kernel: {type: fd, when: &loads {flags: {none: [KEXEC_FILE_UNLOAD]}}}
      initrd: {type: fd, when: {flags: {none: [KEXEC_FILE_UNLOAD, KEXEC_FILE_NO_INITRAMFS]}}}
      size: {type: size, when: *loads}
      command_line: {in: bytes, length: size, when: *loads}
    returns: status
    effects: [executes-code, changes-system]
    tier: high
    run: leader
    forms:
      kexec_file_load: {args: [kernel, initrd, size, command_line, flags]}

  reboot:
    doc: Stop or restart the machine, or set what Ctrl-Alt-Del does.
    args:
      magic: x32
      second_magic: x32
      command: reboot-command
      text: {in: text, length: 255, when: {command: {is: LINUX_REBOOT_CMD_RESTART2}}}
    returns: status
    effects: [changes-system]
    tier: high
    run: leader
    cases:
      - when: {command: {is: LINUX_REBOOT_CMD_KEXEC}}
        effects: [executes-code, changes-system]
        why: It starts the kernel that was loaded.

  vhangup:
    doc: Hang up the controlling terminal.
    returns: status
    effects: [signals, changes-system]
    tier: high
    run: leader
