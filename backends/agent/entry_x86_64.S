// The agent's instructions that C cannot express. %gs points to the thread's desk.
#include "layout.h"

#include "common.S"

    .text
// From a stub, with the site in %r11. Like a syscall, this changes only %rax, %rcx and %r11.
enter:
    mov %r11, %gs:AGENT_DESK_SITE
enter_sent:
    mov %rsp, %gs:AGENT_DESK_STACK
    mov %gs:AGENT_DESK_SELF, %rcx
    lea AGENT_WORKSPACE_SIZE(%rcx), %rsp
    pushf
    cld
    .irp name, rax, r9, r8, r10, rdx, rsi, rdi
    push %\name
    .endr
    mov %rcx, %rdi
    mov %rsp, %rsi
    sub $256, %rsp
    .irp n, 0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15
    movaps %xmm\n, 16 * \n(%rsp)
    .endr
    call agent_serve
    .irp n, 0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15
    movaps 16 * \n(%rsp), %xmm\n
    .endr
    add $256, %rsp
    .irp name, rdi, rsi, rdx, r10, r8, r9, rax
    pop %\name
    .endr
    mov (%rsp), %r11
    popf
    mov %gs:AGENT_DESK_STACK, %rsp
    mov %gs:AGENT_DESK_NEXT, %rcx
    jmp *%rcx

function agent_signal_point
    mov $AGENT_ASK, %eax
    syscall
signal_return:
    ud2

.macro load_call
    mov %rdi, %rax
    mov (%rsi), %rdi
    mov 16(%rsi), %rdx
    mov 24(%rsi), %r10
    mov 32(%rsi), %r8
    mov 40(%rsi), %r9
    mov 8(%rsi), %rsi
.endm

function agent_run
    mov %rdx, %rcx
    load_call
gate:
    cmpl $0, (%rcx)
    jne 1f
    syscall
gate_return:
    ret
1:  mov $-AGENT_EINTR, %rax
    ret

function agent_call
    load_call
    syscall
own_return:
    ret

function agent_copy
    mov %rdx, %rcx
    copy_bytes %rdi, %rsi, %rcx, %rax
    mov %rcx, %rax
    ret
