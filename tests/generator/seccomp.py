"""An interpreter for the classic BPF of seccomp(2), with the kernel's numbers written out."""

import struct

ALLOW, TRACE = 0x7FFF0000, 0x7FF00000
_FIRST_WORD = 16  # its offset in struct seccomp_data
_LITTLE_ENDIAN = 0x40000000  # a bit of an audit architecture

_LOAD, _AND, _JUMP_IF_EQUAL, _RETURN = 0x20, 0x54, 0x15, 0x06


def interpret(program, arch, number, words, operands=None):
    """Returns the action. Adds to `operands` whatever a word was masked or compared with."""
    order = "<" if arch & _LITTLE_ENDIAN else ">"
    data = struct.pack(f"{order}IIQ6Q", number, arch, 0, *words)
    counter = accumulator = loaded = 0
    while True:
        code, if_true, if_false, operand = program[counter]
        counter += 1
        if code == _RETURN:
            return operand
        if code == _LOAD:
            assert operand % 4 == 0
            loaded = operand
            (accumulator,) = struct.unpack_from(f"{order}I", data, operand)
        elif code == _AND:
            accumulator &= operand
        else:
            assert code == _JUMP_IF_EQUAL, f"unknown instruction {code:#x}"
            counter += if_true if accumulator == operand else if_false
        if operands is not None and code != _LOAD and loaded >= _FIRST_WORD:
            is_high_half = (loaded % 8 == 4) == (order == "<")
            operands[(loaded - _FIRST_WORD) // 8].add(operand << 32 * is_high_half)
