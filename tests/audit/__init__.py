"""Tests of `isocall audit` and `isocall explain`."""
