"""Guests with the module, and runs in them.

By default the kernels share the cases between them. With ALL_CASES=1 each takes them all.
"""

import itertools
import re
import subprocess
import time
from contextlib import contextmanager
from functools import cache
from pathlib import Path

import pytest

from conftest import ALL_CASES
from cross import compiler
from guests import cases
from guests.agent import TIMEOUT
from guests.machine import Guest
from toolchain import HOST_ABIS, compile_program, standalone

from .building import module

X86, ARM, OLD_X86, NEW_ARM = "x86_64-6.12", "aarch64-6.1", "x86_64-6.1", "aarch64-6.12"
# Each costs a build of the module. With OLD_X86 in test_packaging.py, the first two take every
# branch of hooks.c.
KERNELS = (X86, ARM, *[OLD_X86, NEW_ARM] * ALL_CASES)
ABIS = {"x86_64": HOST_ABIS, "aarch64": ("aarch64", "arm")}
PROGRAMS = Path(__file__).with_name("programs")

_BOOT = (
    "slub_debug=ZP;FZPU,kmalloc-*",
    "loglevel=5",  # so that the console has the warnings too
    "sysctl.kernel.hung_task_timeout_secs=60",
    # Doors that Debian keeps shut by default.
    "vsyscall=emulate",
    "syscall.x32=y",
)
# What loading a module of one's own causes, and what a starved emulator does.
_EXPECTED = re.compile(r"taint|hrtimer: interrupt took|clocksource|tsc:|TSC|sched_clock")


def on(*kernels):
    """Marks a test for these kernels, and with ALL_CASES for all."""
    return pytest.mark.on(*(KERNELS if ALL_CASES else kernels))


only_on_x86 = pytest.mark.on(X86, OLD_X86)
only_on_arm = pytest.mark.on(ARM, NEW_ARM)


@cache
def build(program, abi, *flags):
    own = None if abi in HOST_ABIS else compiler(abi)
    return compile_program(PROGRAMS / f"{program}.c", abi, *flags, libc="glibc", compiler=own)


class Machine:
    def __init__(self, name, shared, boot=()):
        abi, series = name.split("-")
        self.abis = ABIS[abi]
        self.monitor = standalone(abi)
        # With two processors, races in the module are real ones.
        cpus = 2 if abi == "aarch64" else 1
        self.guest = Guest(abi, series=series, shared=shared, cpus=cpus, boot=[*_BOOT, *boot])
        self._folders = itertools.count()
        self._seen = len(self.guest.console())

    def load(self, path=None):
        self.guest.check("insmod", path or module(self.guest.kernel))

    @contextmanager
    def unloaded(self):
        self.await_no_run()
        self.guest.check("rmmod", "isocall")
        try:
            yield
        finally:
            self.load()

    def shell(self, script):
        return self.guest.check("sh", "-c", script)

    def folder(self):
        """An empty one in the guest's memory."""
        path = Path(f"/tmp/work-{next(self._folders)}")
        self.guest.check("mkdir", "-m", "777", path)
        return path

    def variants(self, program, abis=None, odd=None):
        """The words that give a run its roots, and its builds of a test program."""
        abis = abis or self.abis
        roots = [f"--root={abi}={root}" for abi, root in cases.roots(abis).items()]
        if (PROGRAMS / f"{program}.c").exists():
            return [*roots, *(build(program, abi) for abi in abis)]
        return [*roots, *(cases.build(program, abi, at == odd) for at, abi in enumerate(abis))]

    def own(self, program, *flags):
        """A program of this folder, to run without a monitor."""
        return build(program, self.abis[0], "-static", *flags)

    def command(self, *words, backend="kernel"):
        """An emulated machine on a busy host must not look like a variant that lags."""
        return [self.monitor, "run", f"--backend={backend}", f"--lag={TIMEOUT}", *words]

    def start(self, *words, backend="kernel", **options):
        environment = {"PATH": "/usr/bin:/bin", "TMPDIR": "/tmp"}
        return self.guest.start(*self.command(*words, backend=backend), env=environment, **options)

    def run(self, *words, input=b"", **options):
        with self.start(*words, **options) as process:
            stdout, stderr = process.communicate(input)
        return subprocess.CompletedProcess(process.args, process.returncode, stdout, stderr)

    def runner(self, words, backend="kernel"):
        """What the checks of guests/cases.py take."""

        def run(*arguments, cwd, flags=()):
            return self.run(*flags, *words, "--", *arguments, cwd=cwd, backend=backend)

        return run

    def children(self, pid):
        """In the order of their creation, so a launcher's first is the leader."""
        return [int(word) for word in self.shell(f"cat /proc/{pid}/task/*/children").split()]

    def await_no_run(self):
        """Each run holds the module until its last task has ended."""
        until(lambda: self.guest.check("cat", "/sys/module/isocall/refcnt") == "0\n")

    def check_log(self):
        text = self.guest.console()
        new, self._seen = text[self._seen :], len(text)
        assert all(_EXPECTED.search(line) for line in new.splitlines() if line), new


def until(condition, explain=lambda: "it hangs", pause=0.1):
    deadline = time.monotonic() + TIMEOUT
    while not condition():
        assert time.monotonic() < deadline, explain()
        time.sleep(pause)
