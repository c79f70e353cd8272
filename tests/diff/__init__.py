"""`isocall diff`."""
