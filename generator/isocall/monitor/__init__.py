"""Builds, caches and starts the monitor."""
