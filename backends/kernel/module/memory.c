// Access to a task's memory, with the rights that the kernel has when it serves a call.
#include <linux/mm.h>
#include <linux/uaccess.h>

#include "arch.h"
#include "run.h"
#include "stack.h"

static bool move_piece(const struct iso_task *task, uint64_t address, void *here, size_t size,
                       bool writes) {
    void __user *there = u64_to_user_ptr(address);
    if (task->self != current) // a child that has not started
        return access_process_vm(task->self, address, here, (int)size, writes ? FOLL_WRITE : 0) ==
               (int)size;
    return (writes ? copy_to_user(there, here, size) : copy_from_user(here, there, size)) == 0;
}

// A fault may wait for another task of the variant, so that must be able to enter the engine.
// A copy of more than a page may give up before the first bad byte, which would go uncompared.
static size_t move_with_faults(struct iso_task *task, uint64_t address, uint8_t *here, size_t size,
                               bool writes) {
    size_t done = 0;
    task_leave(task);
    while (done < size) {
        size_t piece = iso_min(size - done, PAGE_SIZE - offset_in_page(address + done));
        if (!move_piece(task, address + done, here + done, piece, writes))
            break;
        done += piece;
    }
    task_enter(task);
    return done;
}

// Null pointers are common arguments, and a fault costs more than all the rest of a call.
// False if in doubt. A privileged program can map that page, and a stack can grow into it.
static bool lacks_page_zero(void) {
    struct mm_struct *space = current->mm;
    if (!space || !mmap_read_trylock(space))
        return false;
    const struct vm_area_struct *lowest = find_vma(space, 0);
    bool lacks_it = lowest && lowest->vm_start > 0 && !(lowest->vm_flags & VM_GROWSDOWN);
    mmap_read_unlock(space);
    return lacks_it;
}

static size_t read_memory(struct iso_memory *memory, uint64_t address, void *to, size_t size) {
    struct iso_task *task = (struct iso_task *)memory;
    if (task->self == current && address == 0 && lacks_page_zero())
        return 0;
    if (task->self == current && copy_from_user_nofault(to, u64_to_user_ptr(address), size) == 0)
        return size;
    return move_with_faults(task, address, to, size, false);
}

static size_t write_memory(struct iso_memory *memory, uint64_t address, const void *from,
                           size_t size) {
    struct iso_task *task = (struct iso_task *)memory;
    if (task->self == current && copy_to_user_nofault(u64_to_user_ptr(address), from, size) == 0)
        return size;
    return move_with_faults(task, address, (void *)from, size, true);
}

const struct iso_memory task_memory = {read_memory, write_memory};

// Below the stack pointer, where a signal frame could land at any time too.
uint64_t task_lend(struct iso_task *task, const void *data, size_t size) {
    return iso_push(&task->memory, arch_free_stack(), data, size);
}
