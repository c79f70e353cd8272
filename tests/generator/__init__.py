"""Tests of the generator, and of the C that it writes."""
