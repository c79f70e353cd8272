"""Numbers, sizes and offsets of each ABI, taken from the kernel's headers."""
