"""Tests of the running product, through its command line."""
