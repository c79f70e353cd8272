"""Reads YAML files into trees that remember where each value came from."""
