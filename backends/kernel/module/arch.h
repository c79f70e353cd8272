// All that the module knows about the processor. These are for the current task, inside a call.
#ifndef ISOCALL_KERNEL_ARCH_H
#define ISOCALL_KERNEL_ARCH_H

#include "task.h"

bool arch_look_up(void);
// Whether the call came from code that the kernel emulates.
bool arch_is_emulated(void);
// Has the kernel run a syscall of the task's ABI. The task's registers stay as they are.
int64_t arch_invoke(struct iso_task *task, uint32_t number, const uint64_t *words);
// The highest address below which the program keeps nothing.
uint64_t arch_free_stack(void);
void arch_set_stack_pointer(uint64_t address);

#endif
