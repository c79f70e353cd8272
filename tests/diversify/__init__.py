"""`isocall run --diversify` and `isocall diversity`."""
