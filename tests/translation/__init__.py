"""The generated C, on every ISA, against native calls that are encoded without it."""
