#include <asm/exception.h>
#include <asm/syscall.h>
#include <linux/compat.h>
#include <linux/sched/task_stack.h>

#include "arch.h"
#include "hooks.h"

enum {
    NUMBER_REGISTER = 8,
    NARROW_NUMBER_REGISTER = 7,
};

UNEXPORTED(do_el0_svc, do_el0_svc);
UNEXPORTED(do_el0_svc_compat, do_el0_svc_compat);

bool arch_look_up(void) {
    return LOOK_UP(do_el0_svc) && (!IS_ENABLED(CONFIG_COMPAT) || LOOK_UP(do_el0_svc_compat));
}

bool arch_is_emulated(void) {
    return false;
}

// The tables of syscalls cannot be looked up, so this enters the kernel's path from its start.
int64_t arch_invoke(struct iso_task *task, uint32_t number, const uint64_t *words) {
    struct pt_regs all = *current_pt_regs();
    bool is_narrow = is_compat_task();
    memcpy(all.regs, words, ISO_MAX_WORDS * sizeof *words);
    all.regs[is_narrow ? NARROW_NUMBER_REGISTER : NUMBER_REGISTER] = number;
    task->is_passing = true;
    if (is_narrow)
        CALL(do_el0_svc_compat)(&all);
    else
        CALL(do_el0_svc)(&all);
    task->is_passing = false;
    return syscall_get_return_value(current, &all);
}

uint64_t arch_free_stack(void) {
    return current_user_stack_pointer();
}

void arch_set_stack_pointer(uint64_t address) {
    struct pt_regs *registers = current_pt_regs();
    *(compat_user_mode(registers) ? &registers->compat_sp : &registers->sp) = address;
}
