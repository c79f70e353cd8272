"""Has apt resolve, fetch and verify packages, from the machine's sources but with its own state."""

import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

from isocall.errors import IsocallError, UsageError

_PACKAGE = re.compile(r"[a-z0-9][a-z0-9+.-]+([=/][A-Za-z0-9+.:~-]+)?")


def download_packages(architecture: str, names: list[str], scratch: Path) -> list[Path]:
    for tool in ("apt-get", "dpkg-deb"):
        if not shutil.which(tool):
            raise IsocallError(f"sysroot needs {tool}, which this machine does not have")
    for name in names:
        if not _PACKAGE.fullmatch(name):
            raise UsageError(f"'{name}' is not the name of a Debian package")
    for folder in ("state/lists/partial", "cache/archives/partial"):
        (scratch / folder).mkdir(parents=True)
    (scratch / "status").touch()
    # A file, as it alone can clear the hooks, which would act on the machine's own cache.
    settings = scratch / "apt.conf"
    settings.write_text(
        "#clear APT::Architectures;\n#clear APT::Update;\n#clear DPkg;\n"
        "#clear Acquire::IndexTargets::deb::DEP-11;\n"
    )
    options = {
        "Dir::State": scratch / "state",
        "Dir::State::status": scratch / "status",
        "Dir::Cache": scratch / "cache",
        "APT::Architecture": architecture,
        "APT::Architectures::": architecture,
        "APT::Install-Recommends": "false",
        "Acquire::Languages": "none",
        "Acquire::Retries": "3",
        "Debug::NoLocking": "true",
    }
    apt = ["apt-get", "-qq", "-c", str(settings)]
    apt += [word for name, value in options.items() for word in ("-o", f"{name}={value}")]

    print(f"isocall: fetching {architecture} packages", file=sys.stderr)
    # One unreachable source need not matter, so this counts only if a package is missing.
    update = _run([*apt, "update"])
    install = _run([*apt, "install", "--download-only", "--yes", *names])
    if install.returncode != 0:
        lines = (install.stderr + install.stdout + update.stderr).strip().splitlines()
        details = "; ".join(line.strip().removeprefix("E: ") for line in lines[:6])
        raise IsocallError(f"apt-get cannot fetch the packages for {architecture}: {details}")
    return sorted((scratch / "cache/archives").glob("*.deb"))


def _run(command: list[str]) -> subprocess.CompletedProcess[str]:
    environment = {**os.environ, "LC_ALL": "C"}
    return subprocess.run(
        command, stdin=subprocess.DEVNULL, capture_output=True, text=True, env=environment
    )
