// A program that the kernel has just loaded, before its first instruction.
#include <elf.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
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

// The stack holds a count, the arguments, the environment, and then the kernel's own entries.
static uint64_t kernel_entries(struct iso_task *task) {
    uint64_t address = arch_stack_pointer(&task->registers), word = 0;
    next_word(task, &address, &word);
    address += (word + 1) * task->abi->word_size;
    while (next_word(task, &address, &word) && word != 0)
        continue;
    return address;
}

// Without these entries a libc makes real syscalls for the clocks.
static bool hide_vdso(struct iso_task *task) {
    size_t size = task->abi->word_size;
    uint64_t address = kernel_entries(task), word = 0;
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

bool task_replace_first_argument(struct iso_task *task, const char *const *words, size_t count) {
    size_t size = task->abi->word_size;
    uint64_t lowest = arch_stack_pointer(&task->registers), rest = lowest, given = 0, first = 0;
    uint64_t end = kernel_entries(task), type = 0;
    while (next_word(task, &end, &type) && type != AT_NULL)
        end += size;
    if (!next_word(task, &rest, &given) || (given > 0 && !next_word(task, &rest, &first)))
        return false;
    size_t head = (1 + count) * size, tail = end + size - rest;
    uint8_t *copy = malloc(head + tail);
    if (!copy)
        return false;
    iso_put(copy, size, count + given - (given > 0));
    for (size_t i = 0; i < count && lowest; i++) {
        const char *text = words[i] ? words[i] : "";
        lowest = task_lend_below(task, lowest, text, strlen(text) + 1);
        iso_put(copy + ((1 + i) * size), size, words[i] || !first ? lowest : first);
    }
    bool is_read = lowest && task->memory.read(&task->memory, rest, copy + head, tail) == tail;
    lowest = is_read ? task_lend_below(task, lowest, copy, head + tail) : 0;
    free(copy);
    arch_set_stack_pointer(&task->registers, lowest);
    arch_write(task->pid, &task->registers);
    return lowest != 0;
}
