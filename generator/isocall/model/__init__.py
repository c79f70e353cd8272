"""The specs resolved against the facts: what every call means on every ABI."""
