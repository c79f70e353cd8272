// A program that the kernel has just loaded, before its first instruction.
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/personality.h>
#include <sys/ptrace.h>

#include "proc.h"
#include "stack.h"
#include "task.h"

static struct iso_stack stack_of(struct iso_task *task) {
    return (struct iso_stack){&task->memory, task->abi->word_size,
                              arch_stack_pointer(&task->registers)};
}

static bool reads_imply_exec(const struct iso_task *task) {
    char text[32];
    FILE *file = fopen(proc_file(task->pid, "personality").text, "re");
    bool is_set = file && fgets(text, sizeof text, file) &&
                  (strtoul(text, NULL, 16) & READ_IMPLIES_EXEC) != 0;
    if (file)
        fclose(file);
    return is_set;
}

const char *task_prepare_image(struct iso_task *task) {
    proxy_close(task);
    bool is_read = arch_read(task->pid, &task->registers);
    struct iso_stack stack = stack_of(task);
    if (!is_read || !task_disable_vdso(task, &stack))
        return "cannot be inspected by its monitor";
    return reads_imply_exec(task) ? ISO_READS_IMPLY_EXEC : NULL;
}

bool task_replace_first_argument(struct iso_task *task, const char *const *words, size_t count) {
    struct iso_stack stack = stack_of(task);
    if (!iso_replace_first_argument(&stack, task->process->variant->core.backend, words, count))
        return false;
    arch_set_stack_pointer(&task->registers, stack.pointer);
    arch_write(task->pid, &task->registers);
    return true;
}

static bool poke(const struct iso_task *task, uint64_t address, long code) {
    return ptrace(PTRACE_POKETEXT, task->pid, (unsigned long)address, code) == 0;
}

// The task is made to look as if it had just returned from a call in its first instruction.
bool task_begin_services(struct iso_task *task, struct covered_code *covered) {
    if (!task->has_returned &&
        (task_resume(task, true) != STOP_SYSCALL || !arch_read(task->pid, &task->registers)))
        return false;
    task->has_returned = true;
    uint32_t instruction = 0;
    uint64_t entry = arch_instruction_pointer(&task->registers);
    covered->size = arch_call_instruction(&task->registers, task->abi, &instruction);
    covered->code = ptrace(PTRACE_PEEKTEXT, task->pid, (unsigned long)entry, NULL);
    long code = covered->code;
    memcpy(&code, &instruction, covered->size);
    arch_set_instruction_pointer(&task->registers, entry + covered->size);
    return poke(task, entry, code);
}

bool task_end_services(struct iso_task *task, struct covered_code covered) {
    uint64_t entry = arch_instruction_pointer(&task->registers) - covered.size;
    arch_set_instruction_pointer(&task->registers, entry);
    arch_write(task->pid, &task->registers);
    task->are_registers_stale = false;
    return poke(task, entry, covered.code);
}
