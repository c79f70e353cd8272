"""Real kernels for every ISA, under QEMU, and the tests that need them. Start at machine.py."""
