"""Planted bugs, and what the monitor does about them."""
