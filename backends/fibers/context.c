#include "context.h"

#include <stdint.h>

#include "switch_stacks.h"

#ifdef __SANITIZE_ADDRESS__
#include <sanitizer/asan_interface.h>
#define SANITIZER(call) call
#else
#define SANITIZER(call)
#endif

void switch_stacks(void **from, void *to);

__asm__(".pushsection .text\n"
        ".balign 16\n"
        ".globl switch_stacks\n.hidden switch_stacks\n.type switch_stacks, %function\n"
        "switch_stacks:\n" SWITCH_STACKS ".popsection\n");

void context_create(struct context *context, void *stack, size_t size, void (*start)(void)) {
    uintptr_t *frame = (uintptr_t *)((char *)stack + size) - FRAME_WORDS;
    frame[RETURN_WORD] = (uintptr_t)start;
    *context = (struct context){frame, stack, size};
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
