"""Drafts a spec from a C prototype, and marks what the prototype cannot tell."""
