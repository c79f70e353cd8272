# On which NUMA nodes memory lies.
version: 1

headers: [linux/mempolicy.h]

flags:
  move-flags:
    names: [MPOL_MF_STRICT, MPOL_MF_MOVE, MPOL_MF_MOVE_ALL]
  placement-query:
    type: ulong
    names: [MPOL_F_NODE, MPOL_F_ADDR, MPOL_F_MEMS_ALLOWED]

calls:
  set_mempolicy:
    doc: Choose the nodes for the thread's new pages.
    args:
      mode: x32
      nodes: &nodes {in: bits, length: node_bound, less: 1, most: 32768}
      node_bound: ulong
    returns: status
    effects: [changes-memory]
    tier: none
    run: local
    why: &own-pages Each variant places its own pages, which changes nothing but timing.

  get_mempolicy:
    doc: Read the choice of nodes for the thread or for an address.
    args:
      mode: {out: x32}
      nodes: {out: x64, length: node_bound, less: 1, per: 64}  # on 32-bit ABIs too
      node_bound: ulong
      address: address
      flags: placement-query
    returns: status
    effects: [inspects]
    tier: none
    run: local
    why: *own-pages

  mbind:
    doc: Choose the nodes for a range of memory.
    args:
      address: address
      length: size
      mode: ulong
      nodes: *nodes
      node_bound: ulong
      flags: move-flags
    returns: status
    effects: [changes-memory]
    tier: none
    run: local
    why: *own-pages
    cases:
      - when: {flags: {any: [MPOL_MF_MOVE_ALL]}}
        <<: &shared-pages
          effects: [changes-memory, changes-process]
          tier: high
          run: all
          why: It also moves pages that other processes share.

  set_mempolicy_home_node:
    doc: Choose the node that a range of memory should be close to.
    args:
      address: address
      length: size
      node: ulong
      flags: ulong
    returns: status
    effects: [changes-memory]
    tier: none
    run: local
    why: *own-pages

  migrate_pages:
    doc: Move a process's pages from some nodes to others, and count those that stay.
    args:
      pid: pid
      node_bound: ulong
      old: *nodes
      new: *nodes
    returns: long
    effects: [changes-process]
    tier: high
    run: leader
    cases:
      - when: {pid: {is: [0, self]}}
        <<: *shared-pages

  move_pages:
    doc: Move single pages to other nodes, or tell where they are.
    args:
      pid: pid
      count: size
      pages: {in: address, length: count}
      nodes: {in: i32, length: count}
      places: {out: i32, length: count}
      flags: move-flags
    returns: long
    effects: [changes-memory]
    tier: none
    run: local
    why: *own-pages
    cases:
      - when: {pid: {not: [0, self]}}
        effects: [changes-process]
        tier: high
        run: refuse
        errno: EPERM
        why: Addresses are not compared, so they must not select pages of another process.
      - when: {flags: {any: [MPOL_MF_MOVE_ALL]}}
        <<: *shared-pages
