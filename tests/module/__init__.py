"""The kernel backend. Its module is loaded only in guests."""
