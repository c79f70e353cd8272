"""One module a command. Each imports what it needs, so that `run` starts quickly."""
