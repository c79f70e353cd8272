"""`isocall run --diversify`."""
