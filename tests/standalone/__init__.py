"""The executable of `isocall build`, and the files that go with it."""
