// The image's struct agent_image, for each entry_*.S to include.
.macro function name
    .globl \name
    .hidden \name
\name:
.endm

    .section .header, "ax"
function agent_base
    .irp label, enter, enter_sent, gate, gate_return, own_return, signal_return, copy, copy_end
    .long \label - agent_base
    .endr
    .irp label, code_end, relocations, relocations_end
    .long \label - agent_base
    .endr
