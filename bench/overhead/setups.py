"""The ways to run a program that are compared."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import cycle, islice
from pathlib import Path

from conftest import Isocall
from servers.support import root
from toolchain import HOST_ABIS, ISOCALL

from .samples import Samples

BACKENDS = ("ptrace", "inprocess")
POLICIES = ("comprehensive", "information-disclosure", "code-execution")
MORE_VARIANTS = (3, 4)
NATIVE = "native"
_LOADERS = {"x86_64": "ld-linux-x86-64.so.2", "i386": "ld-linux.so.2"}


@dataclass(frozen=True)
class Setup:
    backend: str
    policy: str | None = None
    is_static: bool = False
    variant_count: int = 2
    diversifies: bool = False
    only_stops: bool = False

    @property
    def name(self) -> str:
        details = [self.policy] if self.policy else []
        details += ["--static"] * self.is_static + ["--diversify"] * self.diversifies
        details += ["--only-stops"] * self.only_stops
        details += [f"{self.variant_count} variants"] * (self.variant_count != 2)
        return ", ".join([self.backend, *details])

    @property
    def abis(self) -> list[str]:
        return list(islice(cycle(HOST_ABIS), self.variant_count))

    def options(self, static: Path) -> list[object]:
        """For `isocall run`."""
        words: list[object] = ["--backend", self.backend]
        words += ["--policy", self.policy] if self.policy else []
        words += ["--diversify"] * self.diversifies + ["--only-stops"] * self.only_stops
        return [*words, *["--static", static] * self.is_static]


@dataclass(frozen=True)
class Session:
    """What a workload is given."""

    isocall: Isocall
    setups: list[Setup]
    round_count: int
    folder: Path
    samples: Samples

    def rounds(self) -> Iterator[int]:
        return iter(range(self.round_count))

    def monitored(self, setup: Setup, builds: dict[str, Path], *arguments: object) -> list[object]:
        """The command that runs a program's builds in this setup."""
        roots = [f"--root={abi}={root(abi)}" for abi in HOST_ABIS]
        variants = [builds[abi] for abi in setup.abis]
        return [ISOCALL, "run", *setup.options(self.folder), *roots, *variants, "--", *arguments]


def monitored_setups() -> list[Setup]:
    return [
        setup
        for backend in BACKENDS
        for setup in (
            Setup(backend),
            *(Setup(backend, policy) for policy in POLICIES),
            *[Setup(backend, only_stops=True)] * (backend == "ptrace"),
            *[Setup(backend, diversifies=True)] * (backend == "ptrace"),
            *[Setup(backend, is_static=True)] * (backend == "ptrace"),
            *(Setup(backend, variant_count=count) for count in MORE_VARIANTS),
        )
    ]


def alone(abi: str, program: Path, *arguments: object) -> list[object]:
    """The command that runs one build without a monitor, on the libraries of its root."""
    folders = [root(abi) / top / f"{abi}-linux-gnu" for top in ("lib", "usr/lib")]
    path = ":".join(map(str, folders))
    return [folders[0] / _LOADERS[abi], "--library-path", path, program, *arguments]
