// The agent's instructions that C cannot express. %fs points to the thread's desk.
#include "layout.h"

#include "common.S"

    .text
// From a stub, with the site on the stack. Like a syscall, this changes only %eax.
enter:
    popl %fs:AGENT_DESK_SITE
enter_sent:
    mov %esp, %fs:AGENT_DESK_STACK
    mov %fs:AGENT_DESK_SELF, %esp
    lea AGENT_WORKSPACE_SIZE(%esp), %esp
    pushf
    cld
    .irp name, eax, ebp, edi, esi, edx, ecx, ebx
    push %\name
    .endr
    mov %esp, %eax
    sub $144, %esp
    .irp n, 0, 1, 2, 3, 4, 5, 6, 7
    movaps %xmm\n, 16 + 16 * \n(%esp)
    .endr
    mov %eax, 4(%esp)
    mov %fs:AGENT_DESK_SELF, %eax
    mov %eax, (%esp)
    call agent_serve
    .irp n, 0, 1, 2, 3, 4, 5, 6, 7
    movaps 16 + 16 * \n(%esp), %xmm\n
    .endr
    add $144, %esp
    .irp name, ebx, ecx, edx, esi, edi, ebp, eax
    pop %\name
    .endr
    popf
    mov %fs:AGENT_DESK_STACK, %esp
    jmp *%fs:AGENT_DESK_NEXT

function agent_signal_point
    mov $AGENT_ASK, %eax
    int $0x80
signal_return:
    ud2

// After this the number is at 20(%esp).
.macro load_words
    .irp name, ebp, edi, esi, ebx
    push %\name
    .endr
    mov 24(%esp), %ebp
    mov (%ebp), %ebx
    mov 4(%ebp), %ecx
    mov 8(%ebp), %edx
    mov 12(%ebp), %esi
    mov 16(%ebp), %edi
    mov 20(%ebp), %ebp
.endm

.macro return
    .irp name, ebx, esi, edi, ebp
    pop %\name
    .endr
    ret
.endm

function agent_run
    load_words
    mov 28(%esp), %eax
gate:
    cmpl $0, (%eax)
    jne 1f
    mov 20(%esp), %eax
    int $0x80
gate_return:
    return
1:  mov $-AGENT_EINTR, %eax
    return

function agent_call
    load_words
    mov 20(%esp), %eax
    int $0x80
own_return:
    return

function agent_call_through
    load_words
    mov 20(%esp), %eax
    call *28(%esp)
    return

function agent_copy
    push %edi
    push %esi
    mov 12(%esp), %edi
    mov 16(%esp), %esi
    mov 20(%esp), %ecx
    copy_bytes %edi, %esi, %ecx, %eax
    pop %esi
    pop %edi
    mov %ecx, %eax
    ret
