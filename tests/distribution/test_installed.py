"""An installed package does the daily jobs in an empty folder, without its source."""

import json
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from toolchain import CACHE, check_run, root

from .support import weaken


@pytest.mark.slow
@pytest.mark.parametrize("route", ["wheel", "git"])
def test_the_daily_jobs(route, source_repository, with_zig, plain_isocall, tmp_path):
    environment = {
        **plain_isocall.environment,
        **with_zig,
        "ISOCALL_CACHE": str(tmp_path / "cache"),
    }
    # Objects are found by content, so a source that the package lacks is still missed.
    Path("cache").mkdir()
    Path("cache/objects").symlink_to(CACHE / "objects")
    source = shutil.copytree(source_repository, tmp_path / "source")
    check_run(sys.executable, "-m", "venv", "--without-pip", tmp_path / "venv")

    def pip(*words):
        command = [sys.executable, "-m", "pip", "--python", tmp_path / "venv/bin/python", *words]
        return subprocess.check_output(command, env=environment, text=True)

    package = f"git+file://{source}"
    if route == "wheel":
        pip("wheel", "--no-deps", "--wheel-dir", tmp_path / "wheels", source)
        (package,) = (tmp_path / "wheels").iterdir()
    assert "Requirement already satisfied: ziglang" in pip("install", package)
    shutil.rmtree(source)
    Path("empty").mkdir()

    def isocall(*words, cwd="empty", status=0):
        command = [tmp_path / "venv/bin/isocall", *words]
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
