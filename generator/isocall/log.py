"""What isocall tells the operator, in the two formats that the monitor has too."""

import json
import sys
from datetime import UTC, datetime

FORMATS = ("text", "json")

_LEVELS = {"progress": "info", "error": "error"}
_format = "text"


def set_format(name: str) -> None:
    global _format
    _format = name


def tell(event: str, message: str, prefix: str = "isocall: ") -> None:
    line = prefix + message
    if _format == "json":
        time = datetime.now(UTC).isoformat(timespec="milliseconds").replace("+00:00", "Z")
        # A name that is not UTF-8 has lone surrogates, which strict parsers refuse.
        message = message.encode(errors="surrogateescape").decode(errors="replace")
        line = json.dumps(
            {"time": time, "level": _LEVELS[event], "event": event, "message": message}
        )
    print(line, file=sys.stderr, flush=True)


def show_status(message: str) -> None:
    """For a person at a terminal. The next line overwrites it."""
    if _format == "text" and sys.stderr.isatty():
        print(f"isocall: {message}", end="\r", file=sys.stderr, flush=True)
