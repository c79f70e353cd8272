"""What an operator uses: static files, hints, restarts, logs and the service unit."""
