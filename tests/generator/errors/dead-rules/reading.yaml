calls:
  read:
    doc: A call.
    args: {fd: fd, count: size}
    returns: status
    effects: [reads]
    tier: moderate
    run: leader
    cases:
      - {when: {fd: {is: private}}, tier: none, run: local, why: A reason.}
      - {when: {count: {is: 0}}, effects: [inspects], why: A reason.}
