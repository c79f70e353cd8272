"""An installed package does the daily jobs in an empty folder, without its source."""

import json
import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from toolchain import check_run, gcc, root

from .support import weaken


@pytest.mark.slow
@pytest.mark.parametrize("route", ["wheel", "git"])
def test_the_daily_jobs(route, source_repository, tmp_path):
    source = shutil.copytree(source_repository, tmp_path / "source")
    check_run(sys.executable, "-m", "venv", tmp_path / "venv")
    pip = tmp_path / "venv/bin/pip"
    package = f"git+file://{source}"
    if route == "wheel":
        check_run(pip, "wheel", "--no-deps", "--wheel-dir", tmp_path / "wheels", source)
        (package,) = (tmp_path / "wheels").iterdir()
    check_run(pip, "install", "--no-compile", package)
    shutil.rmtree(source)
    Path("empty").mkdir()
    environment = {
        **os.environ,
        "ISOCALL_CACHE": str(tmp_path / "cache"),
        "CC": str(gcc()),
        "CFLAGS": "-O0",
    }

    def isocall(*words, cwd="empty", status=0):
        command = [pip.with_name("isocall"), *words]
        result = subprocess.run(command, cwd=cwd, env=environment, capture_output=True, text=True)
        assert result.returncode == status, result.stdout + result.stderr
        return result.stdout

    echoes = [root(abi) / "bin/echo" for abi in ("x86_64", "i386")]
    assert isocall("run", *echoes, "--", "hello") == "hello\n"
    assert "<html" in isocall("audit", "--format", "html")
    isocall("init", "base")
    isocall("init", "mine")
    mine = Path("empty/mine")
    isocall("generate", cwd=mine)
    assert isocall("run", "--policy=comprehensive", *echoes, "--", "again", cwd=mine) == "again\n"
    calls = json.loads(isocall("audit", "--format", "json", cwd=mine))["calls"]
    assert next(call["tier"] for call in calls if call["name"] == "write") == "high"
    isocall("diff", "../base", "--fail-on", "weaker", cwd=mine)
    weaken(mine)
    assert "flock" in isocall("diff", "../base", "--fail-on", "weaker", cwd=mine, status=1)
