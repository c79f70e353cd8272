"""Linux syscalls described once, and the N-variant monitors generated from them."""

__version__ = "0.1.0"
