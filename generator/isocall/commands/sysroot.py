"""isocall sysroot"""

from argparse import Namespace

from isocall import log
from isocall.project import Project
from isocall.source.specs import describe_abi
from isocall.sysroot.download import download_packages
from isocall.sysroot.unpack import unpack_package


def main(options: Namespace) -> int:
    architecture = describe_abi(Project.for_running(), options.abi)["debian"].text
    packages = download_packages(
        architecture, options.packages, options.suite, dependencies=not options.no_dependencies
    )
    for package in packages:
        unpack_package(package, options.folder)
    log.tell("progress", f"unpacked {len(packages)} packages into {options.folder}")
    return 0
