"""isocall run"""

from argparse import Namespace

from isocall.monitor.start import start_monitor


def main(options: Namespace) -> int:
    start_monitor(options, options.variants, ["report", "lag"])
