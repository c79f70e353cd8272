"""Text for standard output, which must not act on a terminal or mind a closed pipe."""

import os
import re
import sys

# Control characters, the marks that reorder text, and the stand-ins for a file name's stray bytes.
_ACTIVE = re.compile(r"[\x00-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff]")


def inert(text: str) -> str:
    """One line, in which each character that would act shows as its escape."""
    line = re.sub(r"[ \t\r\n\u2028\u2029]+", " ", text).strip()
    return _ACTIVE.sub(lambda match: match[0].encode("unicode_escape").decode(), line)


def write(text: str) -> None:
    try:
        print(text, end="", flush=True)
    except BrokenPipeError:
        # The reader has all it wants, as `head` does. Python flushes once more as it exits.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
