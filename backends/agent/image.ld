/* The agent as one flat image, which the monitor relocates. Only its first pages are executable. */
SECTIONS {
    .text 0 : { KEEP(*(.header)) *(.text .text.*) . = ALIGN(4096); }
    HIDDEN(code_end = .);
    .rodata : { *(.rodata .rodata.* .data.rel.ro .data.rel.ro.* .got .got.plt) }
    .rel.dyn : { HIDDEN(relocations = .); *(.rel.dyn) HIDDEN(relocations_end = .); }
    .data : { *(.data .data.* .bss .bss.*) }
    ASSERT(SIZEOF(.data) == 0, "the agent must have no writable globals")
    /DISCARD/ : { *(.dynamic .dynsym .dynstr .hash .gnu.hash .eh_frame .comment .note.*) }
}
