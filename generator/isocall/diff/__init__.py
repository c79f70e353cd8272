"""The change in meaning between two versions of a project."""
