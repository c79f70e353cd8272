"""isocall build"""

from argparse import Namespace

from isocall import log
from isocall.files import replace_file
from isocall.monitor.native import host_abi
from isocall.monitor.standalone import build_standalone
from isocall.project import Project


def main(options: Namespace) -> int:
    abi = options.abi or host_abi()
    executable = build_standalone(Project.for_running(), abi, options.suite)
    options.out.mkdir(parents=True, exist_ok=True)
    replace_file(options.out / "isocall", executable.read_bytes(), 0o777)
    log.tell("progress", f"wrote {options.out / 'isocall'} for {abi}")
    return 0
