# Facts about the machine, and randomness.
version: 1

headers: [linux/random.h, linux/sysinfo.h, linux/utsname.h]

flags:
  random-flags:
    names: [GRND_NONBLOCK, GRND_RANDOM, GRND_INSECURE]

structs:
  system-name:
    native: new_utsname
    fields:
      sysname: text
      nodename: text
      release: text
      version: text
      machine: text
      domainname: text
  old-system-name:
    native: old_utsname
    fields: &five-names {sysname: text, nodename: text, release: text, version: text, machine: text}
  short-system-name:
    native: oldold_utsname
    fields: *five-names
  system-load:
    native: sysinfo
    fields:
      uptime: i64
      loads: {type: u64, length: 3}
      totalram: u64
      freeram: u64
      sharedram: u64
      bufferram: u64
      totalswap: u64
      freeswap: u64
      procs: u16
      totalhigh: u64
      freehigh: u64
    unit:
      field: mem_unit
      counts: [totalram, freeram, sharedram, bufferram, totalswap, freeswap, totalhigh, freehigh]
    unused: {pad: Padding., _f: Padding.}

calls:
  sysinfo:
    doc: Read the machine's uptime, load and memory.
    args:
      load: {out: system-load}
    returns: status
    effects: [inspects]
    tier: moderate
    run: leader

  uname:
    doc: Read the names of the kernel and the machine.
    args:
      names: {out: system-name}
    returns: status
    effects: [inspects]
    tier: moderate
    run: leader

  olduname:
    doc: Read the names of the kernel and the machine, without the domain.
    args:
      names: {out: old-system-name}
    returns: status
    effects: [inspects]
    tier: moderate
    run: leader

  oldolduname:
    doc: Read the first eight characters of the names of the kernel and the machine.
    args:
      names: {out: short-system-name}
    returns: status
    effects: [inspects]
    tier: moderate
    run: leader

  sethostname:
    doc: Name the machine.
    args: &new-name
      name: {in: bytes, length: length, most: __NEW_UTS_LEN}
      length: i32
    returns: status
    effects: [changes-system]
    tier: high
    run: leader

  setdomainname:
    doc: Name the machine's NIS domain.
    args: *new-name
    returns: status
    effects: [changes-system]
    tier: high
    run: leader

  getrandom:
    doc: Read random bytes.
    args:
      buf: {out: bytes, length: result}
      count: {capacity: buf, compared: true}
      flags: random-flags
    returns: size
    effects: [reads]
    tier: moderate
    run: leader
    cases:
      - when: {count: {is: [4, 8]}, flags: {is: GRND_NONBLOCK}}
        tier: none
        run: local
        why: glibc's malloc draws one word like this for a key, which should differ by variant.
