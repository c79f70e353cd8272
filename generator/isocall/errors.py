"""The error that the command line shows as a message instead of a traceback."""


class IsocallError(Exception):
    """A failure whose text names its cause."""

    prefix = "isocall: "


class UsageError(IsocallError):
    """The command line asks for something that cannot be."""
