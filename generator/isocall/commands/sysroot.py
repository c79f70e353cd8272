"""isocall sysroot"""

import sys
import tempfile
from argparse import Namespace
from pathlib import Path

from isocall.errors import UsageError
from isocall.project import Project
from isocall.source.specs import load_specs
from isocall.sysroot.download import download_packages
from isocall.sysroot.unpack import unpack_package


def main(options: Namespace) -> int:
    specs = load_specs(Project.for_running())
    architectures = {name.text: abi["debian"].text for name, abi in specs.entries("abis")}
    if options.abi not in architectures:
        raise UsageError(
            f"there is no ABI '{options.abi}'; choose from: {', '.join(architectures)}"
        )
    with tempfile.TemporaryDirectory(prefix="isocall-apt-") as scratch:
        packages = download_packages(architectures[options.abi], options.packages, Path(scratch))
        for package in packages:
            unpack_package(package, options.folder)
    print(f"isocall: unpacked {len(packages)} packages into {options.folder}", file=sys.stderr)
    return 0
