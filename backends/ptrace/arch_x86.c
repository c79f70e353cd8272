// A 64-bit tracer sees the 64-bit registers of i386 tasks too.
#include "arch.h"

#if defined __x86_64__ || defined __i386__
#include <sys/ptrace.h>

#ifdef __x86_64__
#define REGISTER(name) all.r##name
#define NUMBER         all.orig_rax
#else
#define REGISTER(name) all.e##name
#define NUMBER         all.orig_eax
#endif

enum {
    SYSCALL_INSTRUCTION_SIZE = 2, // of both syscall and int $0x80
    SYSCALL = 0x050f,
    INT_0X80 = 0x80cd,
    RED_ZONE = 128,
};

const bool arch_fixes_first_word = false;
const bool arch_skip_shows = false;
const bool arch_takes_notices = sizeof(long) == sizeof(uint64_t);

bool arch_can_run(enum iso_abi_id abi) {
    return abi == ISO_ABI_I386 || (abi == ISO_ABI_X86_64 && sizeof(long) == sizeof(uint64_t));
}

// The vsyscall page is the only code in the upper half that a program can jump to.
bool arch_is_emulated(uint64_t instruction_pointer) {
    return instruction_pointer > INT64_MAX;
}

bool arch_read(pid_t pid, struct arch_registers *registers) {
    return ptrace(PTRACE_GETREGS, pid, NULL, &registers->all) == 0;
}

void arch_write(pid_t pid, const struct arch_registers *registers) {
    ptrace(PTRACE_SETREGS, pid, NULL, &registers->all);
}

uint64_t arch_call_number(const struct arch_registers *registers) {
    return (unsigned long)registers->NUMBER;
}

uint64_t arch_result(const struct arch_registers *registers) {
    return (unsigned long)registers->REGISTER(ax);
}

uint64_t arch_stack_pointer(const struct arch_registers *registers) {
    return (unsigned long)registers->REGISTER(sp);
}

uint64_t arch_free_stack(const struct arch_registers *registers) {
    return arch_stack_pointer(registers) - RED_ZONE;
}

uint64_t arch_instruction_pointer(const struct arch_registers *registers) {
    return (unsigned long)registers->REGISTER(ip);
}

size_t arch_call_instruction(const struct arch_registers *registers, const struct iso_abi *abi,
                             uint32_t *instruction) {
    (void)registers;
    *instruction = abi->word_size == sizeof(uint32_t) ? INT_0X80 : SYSCALL;
    return SYSCALL_INSTRUCTION_SIZE;
}

void arch_set_call(struct arch_registers *registers, const struct iso_abi *abi, uint32_t number,
                   const uint64_t *words) {
    registers->NUMBER = number;
    if (abi->word_size == sizeof(uint32_t)) {
        registers->REGISTER(bx) = words[0];
        registers->REGISTER(cx) = words[1];
        registers->REGISTER(dx) = words[2];
        registers->REGISTER(si) = words[3];
        registers->REGISTER(di) = words[4];
        registers->REGISTER(bp) = words[5];
        return;
    }
#ifdef __x86_64__
    registers->all.rdi = words[0];
    registers->all.rsi = words[1];
    registers->all.rdx = words[2];
    registers->all.r10 = words[3];
    registers->all.r8 = words[4];
    registers->all.r9 = words[5];
#endif
}

void arch_set_result(struct arch_registers *registers, int64_t result) {
    registers->REGISTER(ax) = (uint64_t)result;
}

void arch_set_stack_pointer(struct arch_registers *registers, uint64_t address) {
    registers->REGISTER(sp) = address;
}

void arch_set_instruction_pointer(struct arch_registers *registers, uint64_t address) {
    registers->REGISTER(ip) = address;
}

void arch_skip(struct arch_registers *registers) {
    registers->NUMBER = -1;
}

void arch_rewind(struct arch_registers *registers) {
    registers->REGISTER(ax) = registers->NUMBER;
    registers->REGISTER(ip) -= SYSCALL_INSTRUCTION_SIZE;
    arch_skip(registers); // or a signal would have the kernel rewind it as well
}

// This kernel restarts a call after the stop, and keeps no word apart.
void arch_mend_rewind(pid_t pid, const struct arch_registers *rewound) {
    (void)pid, (void)rewound;
}

#endif
