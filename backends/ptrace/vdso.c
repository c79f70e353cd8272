// A program must not read a clock through the vDSO, or each variant would get its own time.
#include <string.h>
#include <sys/ptrace.h>

#include "memory_map.h"
#include "run.h"
#include "stack.h"

enum {
    NAMES_WITHIN = 4096, // its table of names lies in its first page
};

static uint64_t find_vdso(const struct iso_task *task) {
    struct memory_map map;
    if (!memory_map_read(task->pid, &map))
        return 0;
    for (size_t i = 0; i < map.count; i++)
        if (!strcmp(map.mappings[i].label, "[vdso]"))
            return map.mappings[i].range.start;
    return 0;
}

// In this process's own copy of the page, no name of a function that replaces a call is left.
static bool erase_names(struct iso_task *task) {
    static const char prefix[] = "__vdso_";
    char page[NAMES_WITHIN];
    uint64_t start = find_vdso(task);
    if (!start || task->memory.read(&task->memory, start, page, sizeof page) != sizeof page)
        return false;
    bool has_erased = false;
    for (size_t at = 0; at + sizeof(uint64_t) <= sizeof page; at++) {
        if (memcmp(page + at, prefix, sizeof prefix - 1) != 0)
            continue;
        if (ptrace(PTRACE_POKETEXT, task->pid, (unsigned long)(start + at), 0L) != 0)
            return false;
        has_erased = true;
    }
    return has_erased;
}

// On i386 it also holds the quick way into the kernel, which glibc takes only if it finds a vDSO.
// An agent, however, needs to see where the program makes its calls.
bool task_disable_vdso(struct iso_task *task, const struct iso_stack *stack) {
    bool needs_entry =
        task->abi->id == ISO_ABI_I386 && task->run->lineup->options->backend == BACKEND_PTRACE;
    return (needs_entry && erase_names(task)) || iso_hide_vdso(stack);
}
