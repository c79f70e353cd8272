// Switching stacks. swapcontext(3) would make a syscall each time, and musl lacks it.
#ifndef ISOCALL_CONTEXT_H
#define ISOCALL_CONTEXT_H

#include <stdbool.h>
#include <stddef.h>

struct context {
    void *stack_pointer;
    const void *stack; // these two for AddressSanitizer
    size_t size;
};

// `start` must call context_enter first, and must not return.
void context_create(struct context *context, void *stack, size_t size, void (*start)(void));
void context_enter(struct context *from);
void context_switch(struct context *from, const struct context *to, bool is_final);
void context_destroy(const struct context *context);

#endif
