// The segment through which a thread finds its desk. Agents need a monitor for x86_64.
#include "board.h"

#ifdef __x86_64__
#include <asm/ldt.h>
#include <sys/ptrace.h>

#include <asm/ptrace-abi.h> // after the libc's header, whose names it redefines

enum {
    // The last of the three descriptors that a thread owns. A libc takes the first.
    LAST_THREAD_ENTRY = 14,
    USER_MODE = 3,
};

bool x86_set_desk(struct iso_task *task, uint64_t desk) {
    struct user_regs_struct *registers = &task->registers.all;
    if (task->abi->word_size == sizeof(uint64_t)) {
        registers->gs_base = desk;
        return true;
    }
    struct user_desc segment = {.entry_number = LAST_THREAD_ENTRY,
                                .base_addr = (uint32_t)desk,
                                .limit = sizeof(struct agent_desk),
                                .seg_32bit = true};
    registers->fs = LAST_THREAD_ENTRY << 3 | USER_MODE;
    registers->fs_base = desk;
    return ptrace(PTRACE_SET_THREAD_AREA, task->pid, LAST_THREAD_ENTRY, &segment) == 0;
}
#else
bool x86_set_desk(struct iso_task *task, uint64_t desk) {
    (void)task, (void)desk;
    return false;
}
#endif
