headers: [linux/absent.h]  # error[unknown-header]: no ABI has the header 'linux/absent.h'
services:
  open: Newer ABIs lack it.
  # ^ error[unknown-syscall]: aarch64 has no 'open'
  # ^ error[unknown-syscall]: riscv64 has no 'open'
enums:
  fd: {names: [SIGKILL]}  # error[duplicate-name]: 'fd' is a built-in type
  misspelt: {names: [SIGKIL]}
  # ^ error[unknown-constant]: no ABI defines 'SIGKIL'; did you mean 'SIGKILL'?
  of-descriptors: {type: fd, names: [SIGKILL]}
  # ^ error[bad-type]: 'fd' is not a plain integer type, like u32
  of-paths: {type: path, names: [SIGKILL]}  # error[bad-type]: 'path' cannot stand here
  of-nothing: {type: u33, names: [SIGKILL]}
  # ^ error[unknown-type]: there is no type 'u33'; did you mean...
  merging: {names: [SAME_EVERYWHERE, MOVES]}
  # ^ error[ambiguous-constant]: SAME_EVERYWHERE and MOVES share a canonical value but differ on arm
  # ^ error[ambiguous-constant]: SAME_EVERYWHERE and MOVES share a canonical value but differ on i386
flags:
  signed: {type: i32, names: [O_CREAT]}  # error[bad-type]: flags need an unsigned type
  wide: {type: u64, names: [MOVES]}
  # ^ error[ambiguous-constant]: flags that differ on arm must have a type of at most 32 bits
  # ^ error[ambiguous-constant]: flags that differ on i386 must have a type of at most 32 bits
structs:
  # The finding on its type is not repeated.
  uses-misspelt: {native: pair, fields: {first: misspelt, second: i32}}
