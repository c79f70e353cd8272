calls:
  read:
    doc: A call.
    args: {fd: fd, path: path, flags: open-flags, count: long}
    returns: status
    effects: [reads]
    tier: high
    run: leader
    cases:
      - {why: A reason., when: {flags: {any: O_CREAT, none: O_CREAT}}}
      # ^ error[case-never-matches]: no call can meet all of these conditions
      - {why: A reason., when: {flags: {is: O_RDWR, only: O_CREAT}}}
      # ^ error[case-never-matches]: no call can meet all of these conditions
      - {why: A reason., when: {count: {is: -1, not: negative}}}
      # ^ error[case-never-matches]: no call can meet all of these conditions
      - {why: A reason., when: {fd: {not: [private, file, directory, pipe, socket, device, other]}}}
      # ^ error[case-never-matches]: no call can meet all of these conditions
      - {why: A reason., when: {flags: {any: [O_CREAT, O_DIRECT]}}}
      - {why: A reason., when: {flags: {all: [O_CREAT, O_NOFOLLOW]}}}
      # ^ error[case-never-matches]: earlier cases of 'read' take every call that this one would
      - {why: A reason., when: {flags: {any: [O_CREAT, O_NOFOLLOW]}, count: {is: 0}}}
      - {why: A reason., when: {flags: {any: O_NOFOLLOW}, count: {not: 0}}}
      - {why: Only two together hide it., when: {flags: {any: O_NOFOLLOW}, path: {is: empty}}}
      # ^ error[case-never-matches]: earlier cases of 'read' take every call that this one would
      - {why: A reason., when: {fd: {is: socket}}}
      - {why: A number says nothing about the class., when: {fd: {is: 3}}}
      - {why: A reason., when: {fd: {not: [private, file, directory, pipe, device, other]}}}
      # ^ error[case-never-matches]: earlier cases of 'read' take every call that this one would
