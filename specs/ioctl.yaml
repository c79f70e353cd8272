# Requests to terminals and files. A request that is not listed fails as it would on a
# descriptor that does not support it.
version: 1

headers: [asm/ioctls.h, asm/termios.h, linux/fs.h]

structs:
  terminal-settings:
    native: termios
    fields: {c_iflag: x32, c_oflag: x32, c_cflag: x32, c_lflag: x32, c_line: u8, c_cc: bytes}
  window-size:
    native: winsize
    fields: {ws_row: u16, ws_col: u16, ws_xpixel: u16, ws_ypixel: u16}

calls:
  ioctl:
    doc: Send a request to the device or file behind a descriptor.
    args:
      fd: fd
      request: command
    returns: status
    effects: [inspects]
    tier: moderate
    run: leader
    unknown: ENOTTY
    commands:
      TCGETS:
        doc: Read a terminal's settings.
        args: {settings: {out: terminal-settings}}
        cases:
          - when: {fd: {is: private}}
            tier: none
            run: local
            why: A libc asks this of every file that it buffers.
      TCSETS:
        doc: Change a terminal's settings.
        args: {settings: {in: terminal-settings}}
        effects: [changes-files]
        tier: high
      TCSETSW:
        doc: Change a terminal's settings once its output has drained.
        args: {settings: {in: terminal-settings}}
        effects: [changes-files]
        tier: high
      TCSETSF:
        doc: Change a terminal's settings once its output has drained, and discard its input.
        args: {settings: {in: terminal-settings}}
        effects: [changes-files]
        tier: high
      TIOCGWINSZ:
        doc: Read a terminal's size.
        args: {size: {out: window-size}}
      TIOCSWINSZ:
        doc: Set a terminal's size.
        args: {size: {in: window-size}}
        effects: [changes-files]
        tier: high
      TIOCGPGRP:
        doc: Read a terminal's foreground process group.
        args: {group: {out: pid}}
      FIONREAD:
        doc: Count the bytes that are ready to be read.
        args: {count: {out: i32}}
      FICLONE:
        doc: Make a file share another file's data.
        args: {source: fd}
        effects: [reads, sends]
        tier: high
