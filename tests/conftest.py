"""What all tests share: their settings, and fixtures that run isocall as a user does."""

import gc
import os
import shlex
import shutil
import signal
import subprocess

import pytest

from isocall.pipeline import load_model
from isocall.project import Project
from toolchain import (
    CACHE,
    ISOCALL,
    REPOSITORY,
    SANITIZED_CFLAGS,
    WARNINGS,
    gcc,
    library_path_flags,
)

TIMEOUT = 120  # only so that a hang fails instead of blocking; no test asserts on time
ALL_CASES = bool(os.environ.get("ALL_CASES"))  # also the combinations that add little
BACKEND = os.environ.get("BACKEND")  # for every run that names none; see `make test-inprocess`


def pytest_configure():
    os.environ["ISOCALL_CACHE"] = str(CACHE)
    # Container images set this, and each of a thousand commands would compile isocall anew.
    os.environ.pop("PYTHONDONTWRITEBYTECODE", None)
    gc.set_threshold(100_000)  # models are large, and searching them takes a third of the time
    # A background job or nohup starts with these ignored, and every program would inherit that.
    for number in (signal.SIGHUP, signal.SIGINT, signal.SIGQUIT):
        if signal.getsignal(number) == signal.SIG_IGN:
            signal.signal(number, signal.SIG_DFL)


def pytest_collection_modifyitems(items):
    """The slow tests come first, so that no worker is left alone with one at the end."""
    items.sort(key=lambda item: not item.get_closest_marker("slow"))


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport():
    report = yield
    if report.skipped and os.environ.get("CI"):
        report.outcome = "failed"
        report.longrepr = f"a skipped test is a failure in CI: {report.longrepr}"
    return report


class Isocall:
    """The command, with a monitor that is built and cached before any test looks at its output."""

    def __init__(self, *cflags, backend=None):
        self._backend = backend
        self.environment = {
            **os.environ,
            "CC": str(gcc()),
            "CFLAGS": " ".join([*WARNINGS, *cflags]),
            "LDFLAGS": shlex.join(library_path_flags()),
        }
        # Without the time limit, since this may have to build the monitor.
        words = ("run", "/bin/true", "/bin/true") if backend else ("trace", "/bin/true")
        with self.start(*words, stderr=subprocess.PIPE) as warm_up:
            messages = warm_up.communicate()[1]
        assert warm_up.returncode == 0, messages.decode()

    def start(self, *words, env=None, through=(), **options):
        """`through` is a command that starts isocall, such as `setarch`."""
        if self._backend and words[:1] == ("run",):
            words = ("run", f"--backend={self._backend}", *words[1:])
        command = [str(word) for word in (*through, ISOCALL, *words)]
        return subprocess.Popen(command, env={**self.environment, **(env or {})}, **options)

    def __call__(self, *words, input=b"", **options):
        pipes = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
        with self.start(*words, **{**pipes, **options}) as process:
            try:
                stdout, stderr = process.communicate(input if process.stdin else None, TIMEOUT)
            finally:
                process.kill()
        return subprocess.CompletedProcess(process.args, process.returncode, stdout, stderr)


@pytest.fixture(scope="session")
def isocall():
    """With a monitor under ASan and UBSan."""
    return Isocall(*SANITIZED_CFLAGS, backend=BACKEND)


@pytest.fixture(scope="session")
def plain_isocall():
    """With the monitor as users get it, for tests of its memory or of many runs."""
    return Isocall(backend=BACKEND)


@pytest.fixture(scope="session")
def model():
    """Of the shipped specs."""
    return load_model(Project(REPOSITORY))


@pytest.fixture(autouse=True)
def _in_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.fixture
def project(tmp_path):
    """The working folder, as a copy of this project's specs, facts and generated code."""
    for folder in ("specs", "abi-db", "generated"):
        shutil.copytree(REPOSITORY / folder, tmp_path / folder)
    return tmp_path
