"""Linux syscalls described once, and the N-variant monitors generated from them."""
