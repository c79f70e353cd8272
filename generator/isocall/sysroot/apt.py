"""The machine's apt, with a state of its own in the cache."""

import os
import re
import subprocess
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from isocall.cache import locked
from isocall.errors import IsocallError

SOURCE_CODE = "source"  # in the place of an architecture

_LISTS_LIFETIME = 3600  # seconds; so long may a root lack a security update
_KEYRING = Path("/usr/share/keyrings/debian-archive-keyring.gpg")
_ARCHITECTURES = re.compile(r"^Architectures:(.*)$", re.MULTILINE)
# A file, as it alone can clear the hooks, which would act on the machine's own cache.
_SETTINGS = """\
#clear APT::Architectures;
#clear APT::Update;
#clear DPkg;
#clear Acquire::IndexTargets::deb::DEP-11;
"""


class AptError(IsocallError):
    """What apt said, on one line."""


class Apt:
    """The package lists of one architecture: of a suite, or else of the machine's sources."""

    def __init__(self, folder: Path, architecture: str, suite: str | None) -> None:
        self.folder = folder
        self.architecture = architecture
        self.suite = suite
        self.just_updated = False
        self._stamp = folder / "updated"
        self._update_messages = ""
        for name in ("lists/partial", "cache/archives/partial", "empty"):
            (folder / name).mkdir(parents=True, exist_ok=True)
        (folder / "apt.conf").write_text(_SETTINGS)
        (folder / "status").open("a").close()
        self._options: dict[str, object] = {
            "Dir::State": folder,
            "Dir::State::status": folder / "status",
            "Dir::Cache": folder / "cache",
            "Dir::Cache::pkgcache": "pkgcache.bin",  # container images switch it off
            "Dir::Cache::srcpkgcache": "",
            "APT::Architecture": architecture,
            "APT::Architectures::": architecture,
            "APT::Install-Recommends": "false",
            "Acquire::AllowReleaseInfoChange": "true",  # as `stable` moves on
            "Acquire::Languages": "none",
            "Acquire::Retries": "3",
            "Debug::NoLocking": "true",
        }
        if suite:
            self._options["Dir::Etc::SourceList"] = folder / "sources.list"
            self._options["Dir::Etc::SourceParts"] = folder / "empty"

    def is_stale(self) -> bool:
        try:
            return not 0 <= time.time() - self._stamp.stat().st_mtime < _LISTS_LIFETIME
        except FileNotFoundError:
            return True

    def update(self) -> None:
        if self.suite:
            kind = "deb-src" if self.architecture == SOURCE_CODE else "deb"
            (self.folder / "sources.list").write_text(_sources(kind, self.suite))
        # One unreachable source need not matter, so this counts only if a package is missing.
        self._update_messages = self._run("update").stderr
        self._stamp.touch()
        self.just_updated = True

    def lacks_architecture(self) -> bool:
        """Whether Debian's mirror has answered, with a release that is not built for it."""
        releases = (path.read_text(errors="replace") for path in self.folder.glob("lists/*Release"))
        built_for = [
            found[1].split()
            for text in releases
            if "\nLabel: Debian\n" in text and (found := _ARCHITECTURES.search(text))
        ]
        return bool(built_for) and not any(self.architecture in names for names in built_for)

    def get(self, *words: str, cwd: Path | None = None) -> list[str]:
        """The lines that apt-get prints."""
        result = self._run(*words, cwd=cwd)
        if result.returncode != 0:
            lines = (result.stderr + result.stdout + self._update_messages).strip().splitlines()
            lines = [line for line in lines if "unsandboxed" not in line]  # root always gets it
            raise AptError("; ".join(line.strip().removeprefix("E: ") for line in lines[:6]))
        return result.stdout.splitlines()

    def _run(self, *words: str, cwd: Path | None = None) -> subprocess.CompletedProcess[str]:
        options = [f"-o{name}={value}" for name, value in self._options.items()]
        return subprocess.run(
            ["apt-get", "-qq", "-c", self.folder / "apt.conf", *options, *words],
            stdin=subprocess.DEVNULL,
            capture_output=True,
            text=True,
            errors="replace",
            env={**os.environ, "LC_ALL": "C"},
            cwd=cwd or self.folder / "empty",
        )


@contextmanager
def opened_apt(architecture: str, suite: str | None) -> Iterator[Apt]:
    """With recent lists, and for this process alone."""
    with locked(f"apt-{architecture}-{suite}" if suite else f"apt-{architecture}") as folder:
        apt = Apt(folder, architecture, suite)
        if apt.is_stale():
            apt.update()
        yield apt


def _sources(kind: str, suite: str) -> str:
    """The suite on the machine's own mirrors, which their signed release files point out."""
    host = subprocess.check_output(["dpkg", "--print-architecture"], text=True).strip()
    with opened_apt(host, None) as apt:
        lines = apt.get("indextargets", "--format", "$(REPO_URI) $(LABEL)")
    mirrors = {label: uri for uri, _, label in (line.partition(" ") for line in reversed(lines))}
    if "Debian" not in mirrors:
        raise IsocallError(f"'{suite}' needs a Debian mirror, and apt's sources reach none")
    suites = {"Debian": suite, "Debian-Security": f"{suite}-security"}
    signed_by = f"[signed-by={_KEYRING}] " if _KEYRING.exists() else ""
    return "".join(
        f"{kind} {signed_by}{mirrors[label]} {name} main\n"
        for label, name in suites.items()
        if label in mirrors
    )
