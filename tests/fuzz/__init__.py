"""Fuzz targets for what reads untrusted bytes. docs/verification.md says how to run them."""
