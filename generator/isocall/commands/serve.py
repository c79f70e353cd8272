"""isocall serve"""

from argparse import Namespace

from isocall.monitor.start import start_monitor

# The format comes first, so that the monitor uses it for errors in the others.
_FLAGS = ["log-format", "backend", "listen", "key", "timeout", "static", "allow-exec"]


def main(options: Namespace) -> int:
    start_monitor(options, [options.program], _FLAGS, network=True)
