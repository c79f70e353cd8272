"""Debian's servers, shells and other large programs."""
