"""The target of specs.py as a libFuzzer program, through Atheris. It works in $FUZZ_FOLDER."""

import os
import sys
from pathlib import Path

import atheris

with atheris.instrument_imports(include=["isocall"]):
    from .specs import target

with target(Path(os.environ["FUZZ_FOLDER"])) as outcome:
    atheris.Setup(sys.argv, outcome)
    atheris.Fuzz()
