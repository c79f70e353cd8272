// switch_stacks for each processor. It pushes the registers that a callee must keep, stores the
// stack pointer in `from`, takes `to` for it, pops those registers and returns.
//
// A new stack starts with FRAME_WORDS of zeros, but for the return address at RETURN_WORD.
#ifndef ISOCALL_SWITCH_STACKS_H
#define ISOCALL_SWITCH_STACKS_H

// clang-format off
#ifdef __x86_64__
#define FRAME_WORDS 8 // the last as if the first function had been called from nowhere
#define RETURN_WORD 6
#define SWITCH_STACKS \
    "push %rbp; push %rbx; push %r12; push %r13; push %r14; push %r15\n" \
    "mov %rsp, (%rdi)\n" \
    "mov %rsi, %rsp\n" \
    "pop %r15; pop %r14; pop %r13; pop %r12; pop %rbx; pop %rbp\n" \
    "ret\n"

#elif defined __i386__
#define FRAME_WORDS 6
#define RETURN_WORD 4
#define SWITCH_STACKS \
    "mov 4(%esp), %eax; mov 8(%esp), %edx\n" \
    "push %ebp; push %ebx; push %esi; push %edi\n" \
    "mov %esp, (%eax)\n" \
    "mov %edx, %esp\n" \
    "pop %edi; pop %esi; pop %ebx; pop %ebp\n" \
    "ret\n"

#elif defined __aarch64__
#define FRAME_WORDS 20
#define RETURN_WORD 1
#define EACH_PAIR(op) \
    op " x29, x30, [sp]\n"      op " x19, x20, [sp, #16]\n" op " x21, x22, [sp, #32]\n" \
    op " x23, x24, [sp, #48]\n" op " x25, x26, [sp, #64]\n" op " x27, x28, [sp, #80]\n" \
    op " d8, d9, [sp, #96]\n"   op " d10, d11, [sp, #112]\n" \
    op " d12, d13, [sp, #128]\n" op " d14, d15, [sp, #144]\n"
#define SWITCH_STACKS \
    "sub sp, sp, #160\n" EACH_PAIR("stp") \
    "mov x2, sp; str x2, [x0]\n" \
    "mov sp, x1\n" \
    EACH_PAIR("ldp") "add sp, sp, #160\n" \
    "ret\n"

#elif defined __arm__
#define FRAME_WORDS 25
#define RETURN_WORD 24
#define SWITCH_STACKS \
    "push {r4-r11, lr}; vpush {d8-d15}\n" \
    "mov r2, sp; str r2, [r0]\n" \
    "mov sp, r1\n" \
    "vpop {d8-d15}; pop {r4-r11, pc}\n"

#elif defined __riscv && __riscv_xlen == 64
#define FRAME_WORDS 26
#define RETURN_WORD 24
#define EACH_REGISTER(op) \
    ".irp n, 0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11\n" \
    op " s\\n, 8 * \\n(sp); f" op " fs\\n, 96 + 8 * \\n(sp)\n" \
    ".endr\n" \
    op " ra, 192(sp)\n"
#define SWITCH_STACKS \
    "addi sp, sp, -208\n" EACH_REGISTER("sd") \
    "sd sp, (a0)\n" \
    "mv sp, a1\n" \
    EACH_REGISTER("ld") "addi sp, sp, 208\n" \
    "ret\n"

#else
#error "fibers cannot switch stacks on this processor"
#endif
// clang-format on

#endif
