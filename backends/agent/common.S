// What both entry_*.S include: the image's struct agent_image, and the code that they share.
.macro function name
    .globl \name
    .hidden \name
\name:
.endm

    .section .header, "ax"
function agent_base
    .irp label, enter, enter_sent, gate, gate_return, own_return, signal_return
    .long \label - agent_base
    .endr
    .irp label, copy, exact_copy, copy_end, count, count_end
    .long \label - agent_base
    .endr
    .irp label, code_end, relocations, relocations_end
    .long \label - agent_base
    .endr

    .text
function agent_cycles
    xor %eax, %eax
count:
    rdtsc
    or $1, %eax
count_end:
    ret

// Takes its registers as `rep movsb` does, which is slow to start but stops at the very byte that
// faults. The quick way changes none of them, so that it can start over there. %ecx is what is left.
.macro copy_bytes to, from, size, at
copy:
    lea -8(\size), \at
    cmp $AGENT_LONG_COPY, \at
    jae exact_copy
    cmp $16, \size
    jae 1f
    movq (\from), %xmm0
    movq (\from, \at), %xmm1
    movq %xmm0, (\to)
    movq %xmm1, (\to, \at)
    jmp 4f
1:  mov $16, \at
    jmp 3f
2:  movups -16(\from, \at), %xmm0
    movups %xmm0, -16(\to, \at)
    add $16, \at
3:  cmp \size, \at
    jb 2b
    movups -16(\from, \size), %xmm0
    movups %xmm0, -16(\to, \size)
4:  xor %ecx, %ecx
    jmp copy_end
exact_copy:
    rep movsb
copy_end:
.endm
