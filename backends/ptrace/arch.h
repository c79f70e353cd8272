// All that the ptrace backend knows about the processor.
#ifndef ISOCALL_ARCH_H
#define ISOCALL_ARCH_H

#include <sys/types.h>
#include <sys/user.h>

#include "isocall.h"

#ifndef __x86_64__
#error "the ptrace backend runs only on x86-64"
#endif

struct arch_registers {
    struct user_regs_struct all;
};

bool arch_can_run(enum iso_abi_id abi);
// Whether a call came from code that the kernel emulates, which has no return to stop at.
bool arch_is_emulated(uint64_t instruction_pointer);

// These fail only if the task has died.
bool arch_read(pid_t pid, struct arch_registers *registers);
void arch_write(pid_t pid, const struct arch_registers *registers);

uint64_t arch_result(const struct arch_registers *registers);
// The highest address below which the program keeps nothing.
uint64_t arch_free_stack(const struct arch_registers *registers);
uint64_t arch_stack_pointer(const struct arch_registers *registers);

void arch_set_words(struct arch_registers *registers, const struct iso_abi *abi,
                    const uint64_t *words);
void arch_set_stack_pointer(struct arch_registers *registers, uint64_t address);
void arch_set_result(struct arch_registers *registers, int64_t result);
// At a call's entry.
void arch_set_number(struct arch_registers *registers, uint32_t number);
void arch_skip(struct arch_registers *registers);
// At a call's return: the task makes this syscall next.
void arch_call_again(struct arch_registers *registers, uint32_t number);

#endif
