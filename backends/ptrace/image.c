// A program that the kernel has just loaded, before its first instruction.
#include <elf.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/personality.h>

#include "proc.h"
#include "task.h"

static bool next_word(struct iso_task *task, uint64_t *address, uint64_t *word) {
    uint8_t bytes[sizeof(uint64_t)] = {0};
    size_t size = task->abi->word_size;
    bool is_read = task->memory.read(&task->memory, *address, bytes, size) == size;
    *address += size;
    *word = iso_get(bytes, size);
    return is_read;
}

// Without these entries a libc makes real syscalls for the clocks.
static bool hide_vdso(struct iso_task *task) {
    size_t size = task->abi->word_size;
    uint64_t address = arch_stack_pointer(&task->registers), word = 0;
    if (!next_word(task, &address, &word))
        return false;
    address += (word + 1) * size; // the arguments
    while (next_word(task, &address, &word) && word != 0)
        continue; // the environment
    for (; next_word(task, &address, &word); address += size) {
        if (word == AT_NULL)
            return true;
        uint8_t entry[2 * sizeof(uint64_t)] = {AT_IGNORE};
        if ((word == AT_SYSINFO_EHDR || word == AT_SYSINFO) &&
            task->memory.write(&task->memory, address - size, entry, 2 * size) != 2 * size)
            return false;
    }
    return false;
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
    if (!arch_read(task->pid, &task->registers) || !hide_vdso(task))
        return "cannot be inspected by its monitor";
    if (reads_imply_exec(task))
        return "would run with READ_IMPLIES_EXEC, which makes code without a checked call; "
               "link it with -z noexecstack";
    return NULL;
}
