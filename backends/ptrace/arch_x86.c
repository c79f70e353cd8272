// A 64-bit tracer sees the 64-bit registers of i386 tasks too.
#include <sys/ptrace.h>

#include "arch.h"

enum {
    SYSCALL_INSTRUCTION_SIZE = 2, // of both syscall and int $0x80
    RED_ZONE = 128,
};

bool arch_can_run(enum iso_abi_id abi) {
    return abi == ISO_ABI_X86_64 || abi == ISO_ABI_I386;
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

uint64_t arch_result(const struct arch_registers *registers) {
    return registers->all.rax;
}

uint64_t arch_stack_pointer(const struct arch_registers *registers) {
    return registers->all.rsp;
}

uint64_t arch_free_stack(const struct arch_registers *registers) {
    return registers->all.rsp - RED_ZONE;
}

void arch_set_words(struct arch_registers *registers, const struct iso_abi *abi,
                    const uint64_t *words) {
    struct user_regs_struct *all = &registers->all;
    unsigned long long *wide[] = {&all->rdi, &all->rsi, &all->rdx, &all->r10, &all->r8, &all->r9};
    unsigned long long *narrow[] = {&all->rbx, &all->rcx, &all->rdx,
                                    &all->rsi, &all->rdi, &all->rbp};
    for (size_t i = 0; i < ISO_MAX_WORDS; i++)
        *(abi->word_size == 8 ? wide : narrow)[i] = words[i];
}

void arch_set_stack_pointer(struct arch_registers *registers, uint64_t address) {
    registers->all.rsp = address;
}

void arch_set_result(struct arch_registers *registers, int64_t result) {
    registers->all.rax = (uint64_t)result;
}

void arch_set_number(struct arch_registers *registers, uint32_t number) {
    registers->all.orig_rax = number;
}

void arch_skip(struct arch_registers *registers) {
    registers->all.orig_rax = UINT64_MAX;
}

void arch_call_again(struct arch_registers *registers, uint32_t number) {
    arch_skip(registers); // or a signal would have the kernel rewind it as well
    registers->all.rax = number;
    registers->all.rip -= SYSCALL_INSTRUCTION_SIZE;
}
