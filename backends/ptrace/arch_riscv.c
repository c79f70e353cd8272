// The kernel takes a call's number from the program's own a7, and its first word from a copy of a0
// that a tracer cannot reach.
#include "arch.h"

#ifdef __riscv
#include <elf.h>
#include <string.h>
#include <sys/ptrace.h>
#include <sys/uio.h>

enum {
    PC = 0,
    SP = 2,
    A0 = 10,
    A7 = 17,
    ECALL = 0x73,
    SYSCALL_INSTRUCTION_SIZE = 4, // ecall has no compressed form
};

const bool arch_fixes_first_word = true;
const bool arch_skip_shows = true;
const bool arch_takes_notices = false;

bool arch_can_run(enum iso_abi_id abi) {
    return abi == ISO_ABI_RISCV64;
}

bool arch_is_emulated(uint64_t instruction_pointer) {
    (void)instruction_pointer;
    return false;
}

bool arch_read(pid_t pid, struct arch_registers *registers) {
    struct iovec view = {registers->all, sizeof registers->all};
    return ptrace(PTRACE_GETREGSET, pid, (long)NT_PRSTATUS, &view) == 0;
}

void arch_write(pid_t pid, const struct arch_registers *registers) {
    struct iovec view = {(void *)registers->all, sizeof registers->all};
    ptrace(PTRACE_SETREGSET, pid, (long)NT_PRSTATUS, &view);
}

uint64_t arch_call_number(const struct arch_registers *registers) {
    return registers->all[A7];
}

uint64_t arch_result(const struct arch_registers *registers) {
    return registers->all[A0];
}

uint64_t arch_stack_pointer(const struct arch_registers *registers) {
    return registers->all[SP];
}

uint64_t arch_free_stack(const struct arch_registers *registers) {
    return registers->all[SP];
}

uint64_t arch_instruction_pointer(const struct arch_registers *registers) {
    return registers->all[PC];
}

size_t arch_call_instruction(const struct arch_registers *registers, const struct iso_abi *abi,
                             uint32_t *instruction) {
    (void)registers, (void)abi;
    *instruction = ECALL;
    return SYSCALL_INSTRUCTION_SIZE;
}

void arch_set_call(struct arch_registers *registers, const struct iso_abi *abi, uint32_t number,
                   const uint64_t *words) {
    (void)abi;
    registers->all[A7] = number;
    memcpy(&registers->all[A0], words, ISO_MAX_WORDS * sizeof *words);
}

void arch_set_result(struct arch_registers *registers, int64_t result) {
    registers->all[A0] = (uint64_t)result;
}

void arch_set_stack_pointer(struct arch_registers *registers, uint64_t address) {
    registers->all[SP] = address;
}

void arch_set_instruction_pointer(struct arch_registers *registers, uint64_t address) {
    registers->all[PC] = address;
}

void arch_skip(struct arch_registers *registers) {
    registers->all[A7] = UINT64_MAX;
}

void arch_rewind(struct arch_registers *registers) {
    registers->all[PC] -= SYSCALL_INSTRUCTION_SIZE;
}

void arch_mend_rewind(pid_t pid, const struct arch_registers *rewound) {
    struct arch_registers registers;
    // An older kernel restarts a call only after the stop.
    if (!arch_read(pid, &registers) || registers.all[PC] > rewound->all[PC])
        return;
    registers.all[PC] = rewound->all[PC];
    registers.all[A0] = rewound->all[A0];
    arch_write(pid, &registers);
}

#endif
