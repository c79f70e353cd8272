# Requests to terminals, files and sockets; ioctl-types.yaml has their structs. A request that is
# not listed fails as it would on a descriptor that does not support it.
version: 1

headers: [asm/ioctls.h, linux/fiemap.h, linux/fs.h, linux/sockios.h, supplement/descriptors.h,
          supplement/interfaces.h]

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
      # Any descriptor.
      FIOCLEX:
        doc: Close it on exec.
        effects: [changes-descriptors]
        cases:
          - &private-descriptor
            when: {fd: {is: private}}
            tier: none
            run: local
            why: A private descriptor belongs to one variant.
      FIONCLEX:
        doc: Keep it open on exec.
        effects: [changes-descriptors]
        cases: [*private-descriptor]
      FIONBIO:
        doc: Turn O_NONBLOCK on or off.
        args: {enable: {in: i32}}
        effects: [changes-descriptors]
      FIOASYNC:
        doc: Turn O_ASYNC on or off.
        args: {enable: {in: i32}}
        effects: [changes-descriptors]
      FIONREAD:
        doc: Count the bytes that are ready to be read.
        args: {count: {out: i32}}
      TIOCOUTQ:
        doc: Count the bytes that have yet to be sent; also known as SIOCOUTQ.
        args: {count: {out: i32}}

      # Terminals.
      TCGETS:
        doc: Read a terminal's settings.
        args: {settings: {out: terminal-settings}}
        cases:
          - &buffered-file
            <<: *private-descriptor
            why: A libc asks this of every file that it buffers.
      TCGETS2:
        doc: Read a terminal's settings and speeds.
        args: {settings: {out: terminal-settings-with-speeds}}
        cases: [*buffered-file]
      TCSETS: &settings
        doc: Change a terminal's settings now, after draining output (W), or flushing too (F).
        args: {settings: {in: terminal-settings}}
        <<: &changes {effects: [changes-files], tier: high}
      TCSETSW: *settings
      TCSETSF: *settings
      TCSETS2: &speeds
        doc: Change a terminal's settings and speeds, in the same three ways.
        args: {settings: {in: terminal-settings-with-speeds}}
        <<: *changes
      TCSETSW2: *speeds
      TCSETSF2: *speeds
      TIOCGWINSZ:
        doc: Read a terminal's size.
        args: {size: {out: window-size}}
      TIOCSWINSZ:
        doc: Set a terminal's size.
        args: {size: {in: window-size}}
        <<: *changes
      TCSBRK:
        doc: Wait until a terminal's output has drained, and then send a break if asked.
        args: {drain_only: ulong}
        <<: &sends {effects: [sends], tier: high}
      TCSBRKP:
        doc: Send a break of a given length.
        args: {deciseconds: ulong}
        <<: *sends
      TIOCSBRK:
        doc: Start sending a break.
        <<: *sends
      TIOCCBRK:
        doc: Stop sending a break.
        <<: *sends
      TCXONC:
        doc: Suspend or resume a terminal's input or output.
        args: {action: ulong}
        <<: *sends
      TCFLSH:
        doc: Discard a terminal's pending input or output.
        args: {queue: ulong}
        <<: *changes
      TIOCEXCL:
        doc: Forbid further opens of a terminal.
        <<: *changes
      TIOCNXCL:
        doc: Allow further opens of a terminal.
        <<: *changes
      TIOCGEXCL:
        doc: Ask whether further opens of a terminal are forbidden.
        args: {enabled: {out: i32}}
      TIOCGETD:
        doc: Read a terminal's line discipline.
        args: {discipline: {out: i32}}
      TIOCSETD:
        doc: Set a terminal's line discipline.
        args: {discipline: {in: i32}}
        <<: *changes
      TIOCGDEV:
        doc: Read the number of the device behind a terminal.
        args: {device: {out: x32}}
      TIOCMGET:
        doc: Read a modem's lines.
        args: {lines: {out: x32}}
      TIOCMSET: &modem
        doc: Set, raise (BIS) or lower (BIC) a modem's lines.
        args: {lines: {in: x32}}
        <<: *sends
      TIOCMBIS: *modem
      TIOCMBIC: *modem
      TIOCGPGRP:
        doc: Read a terminal's foreground process group.
        args: {group: {out: pid}}
      TIOCSPGRP:
        doc: Set a terminal's foreground process group.
        args: {group: {in: pid}}
        <<: &controls {effects: [changes-process], tier: high}
      TIOCGSID:
        doc: Read the session that a terminal controls.
        args: {session: {out: pid}}
      TIOCSCTTY:
        doc: Make a terminal the session's controlling one.
        args: {steal: ulong}
        <<: *controls
      TIOCNOTTY:
        doc: Give up the controlling terminal.
        <<: *controls
      TIOCSTI:
        doc: Put a byte into a terminal's input.
        args: {byte: {in: u8}}
        effects: [executes-code]
        tier: high
        run: refuse
        errno: EPERM
        why: The shell that reads the terminal next would run it, unmonitored.

      # Pseudoterminals.
      TIOCGPTN:
        doc: Read a pseudoterminal's number.
        args: {number: {out: u32}}
      TIOCGPTLCK:
        doc: Ask whether its other end is locked.
        args: {locked: {out: i32}}
      TIOCSPTLCK:
        doc: Lock or unlock its other end.
        args: {locked: {in: i32}}
        <<: *changes
      TIOCGPTPEER:
        doc: Open its other end.
        args: {flags: open-flags}
        returns: new-fd
        effects: [opens]
      TIOCGPKT:
        doc: Ask whether it is in packet mode.
        args: {enabled: {out: i32}}
      TIOCPKT:
        doc: Turn packet mode on or off.
        args: {enable: {in: i32}}
        <<: *changes
      TIOCSIG:
        doc: Signal the foreground process group of its other end.
        args: {signal: signal}
        effects: [signals]
        tier: high
        run: refuse
        errno: EPERM
        why: The process group could hold a monitor or another variant.

      # Files.
      FIGETBSZ:
        doc: Read the file system's block size.
        args: {size: {out: i32}}
      FIOQSIZE:
        doc: Count the bytes that a file takes up.
        args: {size: {out: i64}}
      FS_IOC_GETFLAGS:
        doc: Read an inode's flags, which are an int whatever the request's number says.
        args: {flags: {out: inode-flags}}
      FS_IOC_SETFLAGS:
        doc: Set an inode's flags.
        args: {flags: {in: inode-flags}}
        <<: *changes
      FS_IOC_GETVERSION:
        doc: Read an inode's generation.
        args: {generation: {out: u32}}
      FS_IOC_FSGETXATTR:
        doc: Read an inode's extended flags and project.
        args: {attributes: {out: inode-attributes}}
      FS_IOC_FSSETXATTR:
        doc: Set an inode's extended flags and project.
        args: {attributes: {in: inode-attributes}}
        <<: *changes
      FS_IOC_GETFSUUID:
        doc: Read the file system's UUID.
        args: {uuid: {out: file-system-uuid}}
      FS_IOC_FIEMAP:
        doc: List where a file's data lies on its device.
        args:
          map:
            unpack: fiemap
            fields:
              start: {type: u64, field: fm_start}
              length: {type: u64, field: fm_length}
              flags: {inout: extent-map-flags, after: always, inline: true, field: fm_flags}
              found: {out: u32, inline: true, field: fm_mapped_extents}
              count: {capacity: extents, type: u32, compared: true, field: fm_extent_count}
              extents: {out: file-extent, length: found, inline: true, field: fm_extents}
            unused: {fm_reserved: The kernel ignores it.}
      FICLONE:
        doc: Make a file share another file's data.
        args: {source: fd}
        <<: &copies {effects: [reads, sends], tier: high}
      FICLONERANGE:
        doc: Make a file share part of another file's data.
        args: {range: {in: clone-range}}
        <<: *copies

      # Block devices.
      BLKGETSIZE64:
        doc: Read a device's size in bytes.
        args: {size: {out: u64}}
      BLKGETSIZE:
        doc: Read a device's size in units of 512 bytes.
        args: {size: {out: ulong}}
      BLKROGET:
        doc: Ask whether a device is read-only.
        args: {enabled: {out: i32}}
      BLKSSZGET: &block-size
        doc: Read one of a device's block sizes, or its alignment.
        args: {size: {out: i32}}
      BLKBSZGET: *block-size
      BLKPBSZGET: *block-size
      BLKIOMIN: *block-size
      BLKIOOPT: *block-size
      BLKALIGNOFF: *block-size

      # Sockets.
      SIOCATMARK:
        doc: Ask whether the next byte is urgent data.
        args: {at_mark: {out: i32}}
      SIOCOUTQNSD:
        doc: Count the bytes that have not been sent even once.
        args: {count: {out: i32}}
      SIOCGSTAMP_NEW:
        doc: Read when the last packet arrived, in microseconds.
        args: {time: {out: socket-time}}
        forms: {SIOCGSTAMP_OLD: {as: {time: __kernel_old_timeval}}}
      SIOCGSTAMPNS_NEW:
        doc: Read when the last packet arrived, in nanoseconds.
        args: {time: {out: timespec}}
        forms: {SIOCGSTAMPNS_OLD: {as: {time: __kernel_old_timespec}}}
      FIOGETOWN:
        doc: Read who is signalled when a socket is ready.
        args: {owner: {out: pid}}
        forms: {SIOCGPGRP: {}}
      FIOSETOWN:
        doc: Set who is signalled when a socket is ready.
        args: {who: {unpack: signal_owner, fields: {owner: pid}}}
        effects: [signals]
        tier: high
        ends-proxy: transfer  # A transfer may then raise a signal.
        cases:
          - when: {owner: {is: negative}}
            run: refuse
            errno: EPERM
            why: The process group could hold a monitor or another variant.
        forms: {SIOCSPGRP: {}}

      # Network interfaces.
      SIOCGIFCONF:
        doc: List the IPv4 addresses of all interfaces.
        args:
          list:
            unpack: ifconf
            fields:
              addresses: {out: interface-address, span: size, field: ifc_req}
              size: {capacity: addresses, inout: u32, inline: true, field: ifc_len}
      SIOCGIFNAME:
        doc: Find the name of the interface with an index.
        args: {interface: {inout: interface-by-index}}
      SIOCGIFINDEX: &interface-number
        doc: Read an interface's index, MTU, metric or queue length.
        args:
          interface: &interface
            unpack: ifreq
            fields:
              name: &name {in: text, length: IFNAMSIZ, inline: true, field: ifr_name}
              value: {out: i32, inline: true, field: ifr_ifindex}
            unused: {"ifr_*": Other requests use it.}
      SIOCGIFMTU: *interface-number
      SIOCGIFMETRIC: *interface-number
      SIOCGIFTXQLEN: *interface-number
      SIOCGIFFLAGS:
        doc: Read an interface's flags.
        args:
          interface:
            <<: *interface
            fields: {name: *name, value: {out: x16, inline: true, field: ifr_flags}}
      # An address that is there already picks among several, but callers leave it uninitialised.
      SIOCGIFADDR: &interface-address
        doc: Read an interface's IPv4 address, netmask, broadcast address or peer.
        args:
          interface:
            <<: *interface
            fields:
              name: *name
              value: {out: ipv4-address, inline: true, field: ifr_ipv4.sin_family}
      SIOCGIFNETMASK: *interface-address
      SIOCGIFBRDADDR: *interface-address
      SIOCGIFDSTADDR: *interface-address
      SIOCGIFHWADDR:
        doc: Read an interface's hardware address, as far as an Ethernet address goes.
        args:
          interface:
            <<: *interface
            fields:
              name: *name
              type: {out: u16, inline: true, field: ifr_ethernet.type}
              address: {out: bytes, length: 6, inline: true, field: ifr_ethernet.bytes}
      SIOCSIFFLAGS:
        doc: Set an interface's flags.
        args: {interface: {in: interface-flags}}
        <<: &configures {effects: [changes-system], tier: high}
      SIOCSIFMTU:
        doc: Set an interface's MTU.
        args: {interface: {in: interface-number}}
        <<: *configures
      SIOCSIFADDR: &new-address
        doc: Set an interface's IPv4 address, netmask, broadcast address or peer.
        args: {interface: {in: interface-address}}
        <<: *configures
      SIOCSIFNETMASK: *new-address
      SIOCSIFBRDADDR: *new-address
      SIOCSIFDSTADDR: *new-address
