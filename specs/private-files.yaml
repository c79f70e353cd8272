# Files that each variant opens for itself, read-only and unmatched. Every other path names the
# leader's file system. The first group with a matching pattern decides.
version: 1

private-files:
  - paths: [/etc/ld.so.*, /etc/ld-musl-*.path]
    from: root
    why: The loader's configuration describes one root's libraries.

  - paths: ["/usr/lib/locale/**"]
    from: machine
    why: >-
      Each ABI maps locale data in pieces of its own size, but all must use the same locale,
      and a small root has none.

  - paths: [/sys/devices/system/cpu/online, /proc/sys/vm/overcommit_memory]
    from: machine
    why: >-
      glibc's malloc reads these for the heaps of threads, at points that depend on the word size.

  - paths: [/proc/cpuinfo]
    from: machine
    with: arm
    why: Only on arm do libraries such as nettle read it, to learn which instructions they may use.

  - paths:
      - "{,/usr,/usr/local}/lib{,32,64}/**-linux-*{,/**}"
      - "{/usr,/usr/local}/lib/python3*/lib-dynload{,/**}"
      - "{,/usr,/usr/local}/lib{,32,64}/**.so{,.*}"
      - "{,/usr}/lib{32,64}/gconv{,/**}"
    from: root
    why: Each build needs the libraries and modules of its own ABI.

  - paths:
      - "{,/usr}/lib{,32,64}/{glibc-hwcaps,tls}{,/**}"
      - "{,/usr}/lib{,32,64}/{x86_64,haswell,avx512_1,xeon_phi,i586,i686,sse2}{,/**}"
      - "{,/usr}/lib{,32,64}/{aarch64,atomics,v7l,v8l,neon,vfp}{,/**}"
    from: root
    why: The loader probes these folders for libraries tuned to the processor.

  - paths: ["{,/usr,/usr/local}/{bin,sbin,libexec}/**", "/usr/lib/git-core/**"]
    from: programs
    why: If every variant executed the machine's own build, nothing would tell them apart.

  - paths: ["{,/usr}/lib{,32,64}"]
    from: machine
    opens: false
    why: A loader that misses a library asks whether its search folders exist.

  - paths: ["/**/__init__.cpython-*.so"]
    from: machine
    opens: false
    why: Python asks of every package whether it is compiled, under a name that holds its ABI.
