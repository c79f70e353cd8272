// A variant's stack: the room below it, and what the kernel leaves there for a new program.
#ifndef ISOCALL_STACK_H
#define ISOCALL_STACK_H

#include "backend.h"

#define ISO_READS_IMPLY_EXEC                                                                       \
    "would run with READ_IMPLIES_EXEC, which makes code without a checked call; "                  \
    "link it with -z noexecstack"

struct iso_stack {
    struct iso_memory *memory;
    size_t word_size;
    uint64_t pointer;
};

// Copies data to just below an address. Returns where, or 0 on failure.
uint64_t iso_push(struct iso_memory *memory, uint64_t address, const void *data, size_t size);

// These are for a program that is before its first instruction.
// Without its entries for the vDSO, a libc makes real syscalls for the clocks.
bool iso_hide_vdso(const struct iso_stack *stack);
// A word that is NULL stands for the argument that is replaced. Moves the stack's pointer.
bool iso_replace_first_argument(struct iso_stack *stack, const struct iso_backend *backend,
                                const char *const *words, size_t count);
// Where the kernel's own entries start and end.
uint64_t iso_kernel_entries(const struct iso_stack *stack, uint64_t *end);
// Mends the addresses on the stack after the program, its loader or the stack itself has moved.
bool iso_translate_pointers(const struct iso_stack *stack,
                            uint64_t (*translate)(const void *context, uint64_t address),
                            const void *context);

#endif
