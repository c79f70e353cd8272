#include "context.h"

#include <stdint.h>

#ifdef __SANITIZE_ADDRESS__
#include <sanitizer/asan_interface.h>
#define SANITIZER(call) call
#else
#define SANITIZER(call)
#endif

enum {
    SAVED_REGISTERS = 6,
};

void switch_stacks(void **from, void *to);

__asm__(".pushsection .text\n"
        ".globl switch_stacks\n.hidden switch_stacks\n"
        "switch_stacks:\n"
        "    push %rbp; push %rbx; push %r12; push %r13; push %r14; push %r15\n"
        "    mov %rsp, (%rdi)\n"
        "    mov %rsi, %rsp\n"
        "    pop %r15; pop %r14; pop %r13; pop %r12; pop %rbx; pop %rbp\n"
        "    ret\n"
        ".popsection\n");

void context_create(struct context *context, void *stack, size_t size, void (*start)(void)) {
    // As if `start` had been called from nowhere, and had then called switch_stacks.
    uintptr_t *top = (uintptr_t *)((char *)stack + size);
    top[-2] = (uintptr_t)start;
    *context = (struct context){top - 2 - SAVED_REGISTERS, stack, size};
}

void context_enter(struct context *from) {
    (void)from;
    SANITIZER(__sanitizer_finish_switch_fiber(NULL, &from->stack, &from->size));
}

void context_switch(struct context *from, const struct context *to, bool is_final) {
    void *fake_stack = NULL;
    (void)fake_stack, (void)is_final;
    SANITIZER(__sanitizer_start_switch_fiber(is_final ? NULL : &fake_stack, to->stack, to->size));
    switch_stacks(&from->stack_pointer, to->stack_pointer);
    SANITIZER(__sanitizer_finish_switch_fiber(fake_stack, NULL, NULL));
}

void context_destroy(const struct context *context) {
    (void)context;
    SANITIZER(__asan_unpoison_memory_region(context->stack, context->size));
}
