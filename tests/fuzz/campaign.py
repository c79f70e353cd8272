"""`make fuzz`: runs each target under libFuzzer, one after another.

    python -m fuzz.campaign SECONDS [TARGET...]

What it learns stays in build/ for the next time. An input that shows a fault goes into found/,
where the tests replay it.
"""

import os
import subprocess
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

from toolchain import BUILD, CACHE

from . import specs
from .building import guided
from .seeds import FOUND, SEEDS, environment

_TARGETS = {**SEEDS, "specs": specs.seeds}


def run(target, seconds):
    corpus = BUILD / "fuzz/corpus" / target
    corpus.mkdir(parents=True, exist_ok=True)
    (FOUND / target).mkdir(parents=True, exist_ok=True)
    command = [sys.executable, "-m", "fuzz.guided_specs"]
    command = [guided(target)] if target in SEEDS else command
    command += [f"-max_total_time={seconds}", f"-artifact_prefix={FOUND / target}/"]
    command += ["-timeout=60", "-report_slow_units=60", "-max_len=16384", "-print_final_stats=1"]
    with TemporaryDirectory() as seeds, TemporaryDirectory() as folder:
        for number, seed in enumerate(_TARGETS[target]()):
            Path(seeds, str(number)).write_bytes(seed)
        variables = {**os.environ, **environment(), "FUZZ_FOLDER": folder}
        return subprocess.run([*command, corpus, seeds], env=variables).returncode == 0


def main(seconds, *targets):
    os.environ["ISOCALL_CACHE"] = str(CACHE)
    if unknown := set(targets) - set(_TARGETS):
        sys.exit(f"there is no target {', '.join(unknown)}; choose from: {', '.join(_TARGETS)}")
    failed = [target for target in targets or _TARGETS if not run(target, seconds)]
    if failed:
        sys.exit(f"faults in: {', '.join(failed)}; their inputs are in {FOUND}")


if __name__ == "__main__":
    main(*sys.argv[1:])
