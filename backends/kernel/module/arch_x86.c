#include <asm/syscall.h>
#include <linux/compat.h>
#include <linux/sched/task_stack.h>

#include "arch.h"
#include "hooks.h"

enum {
    RED_ZONE = 128,
};

UNEXPORTED(x64_sys_call, x64_sys_call);
UNEXPORTED(ia32_sys_call, ia32_sys_call);

bool arch_look_up(void) {
    return LOOK_UP(x64_sys_call) && (!IS_ENABLED(CONFIG_IA32_EMULATION) || LOOK_UP(ia32_sys_call));
}

// The vsyscall page is the only code in the upper half that a program can jump to.
bool arch_is_emulated(void) {
    return current_pt_regs()->ip > INT64_MAX;
}

int64_t arch_invoke(struct iso_task *task, uint32_t number, const uint64_t *words) {
    (void)task;
    struct pt_regs all = *current_pt_regs();
    unsigned long *wide[] = {&all.di, &all.si, &all.dx, &all.r10, &all.r8, &all.r9};
    unsigned long *narrow[] = {&all.bx, &all.cx, &all.dx, &all.si, &all.di, &all.bp};
    bool is_narrow = in_ia32_syscall();
    for (size_t i = 0; i < ISO_MAX_WORDS; i++)
        *(is_narrow ? narrow : wide)[i] = words[i];
    return is_narrow ? (int32_t)CALL(ia32_sys_call)(&all, number)
                     : CALL(x64_sys_call)(&all, number);
}

uint64_t arch_free_stack(void) {
    return current_pt_regs()->sp - RED_ZONE;
}

void arch_set_stack_pointer(uint64_t address) {
    current_pt_regs()->sp = address;
}
