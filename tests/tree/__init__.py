"""Programs with processes, threads and signals."""
