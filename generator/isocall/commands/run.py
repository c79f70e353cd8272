"""isocall run"""

import re
from argparse import Namespace

from isocall.monitor.start import start_monitor

# The format comes first, so that the monitor uses it for errors in the others.
_FLAGS = ["log-format", "backend", "report", "lag", "timeout", "static", "key", "diversify"]
_FLAGS += ["only-stops"]
_RESTART_FLAGS = ["restart", "restart-limit", "restart-delay"]
_URL = re.compile(r"[^:/]*://")


def main(options: Namespace) -> int:
    network = any(_URL.match(variant) for variant in options.variants)
    start_monitor(options, options.variants, _FLAGS + _RESTART_FLAGS, network=network)
