"""Roots made of Debian packages, without root privileges."""
