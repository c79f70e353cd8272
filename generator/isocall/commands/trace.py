"""isocall trace"""

from argparse import Namespace

from isocall.monitor.start import start_monitor


def main(options: Namespace) -> int:
    start_monitor(options, [options.program], ["format", "output"])
