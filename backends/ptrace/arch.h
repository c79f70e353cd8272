// All that the ptrace backend knows about the processor. Each arch_*.c serves one family.
#ifndef ISOCALL_ARCH_H
#define ISOCALL_ARCH_H

#include <sys/types.h>
#include <sys/user.h>

#include "isocall.h"

struct arch_registers {
#if defined __x86_64__ || defined __i386__
    struct user_regs_struct all;
#elif defined __aarch64__ || defined __arm__
    union {
        uint64_t wide[34];
        uint32_t narrow[18];
    };
    bool is_narrow;
    int32_t number; // of the call that the kernel is in, which it keeps apart
#elif defined __riscv && __riscv_xlen == 64
    uint64_t all[32];
#else
#error "the ptrace backend does not know this processor"
#endif
};

// At a call's entry, the kernel has already put its first word out of a tracer's reach.
extern const bool arch_fixes_first_word;
// arch_skip overwrites a register of the program's, which must be put back at the call's return.
extern const bool arch_skip_shows;
// A pause right after a call is as good as a stop at its return, which notices.h relies on.
extern const bool arch_takes_notices;

bool arch_can_run(enum iso_abi_id abi);
// Whether a call came from code that the kernel emulates, which has no return to stop at.
bool arch_is_emulated(uint64_t instruction_pointer);

// These fail only if the task has died.
bool arch_read(pid_t pid, struct arch_registers *registers);
void arch_write(pid_t pid, const struct arch_registers *registers);

uint64_t arch_call_number(const struct arch_registers *registers); // of the one that the task is in
uint64_t arch_result(const struct arch_registers *registers);
// The highest address below which the program keeps nothing.
uint64_t arch_free_stack(const struct arch_registers *registers);
uint64_t arch_stack_pointer(const struct arch_registers *registers);
uint64_t arch_instruction_pointer(const struct arch_registers *registers);
// The instruction that makes a call, in the state that the task is in. Returns its size.
size_t arch_call_instruction(const struct arch_registers *registers, const struct iso_abi *abi,
                             uint32_t *instruction);

// The first word and the result may share a register.
void arch_set_call(struct arch_registers *registers, const struct iso_abi *abi, uint32_t number,
                   const uint64_t *words);
void arch_set_result(struct arch_registers *registers, int64_t result);
void arch_set_stack_pointer(struct arch_registers *registers, uint64_t address);
void arch_set_instruction_pointer(struct arch_registers *registers, uint64_t address);
// At a call's entry.
void arch_skip(struct arch_registers *registers);
// After arch_set_call: once this call has returned, the task makes that one.
void arch_rewind(struct arch_registers *registers);
// At the first signal's stop after that. A kernel that restarts calls before this stop has done so
// with its own copy of the first word, or has taken a first word such as -512 for a result.
void arch_mend_rewind(pid_t pid, const struct arch_registers *rewound);

#endif
