import json
import shutil
from pathlib import Path

import pytest

from generator.projects import copy_base, replace_text, run

from .support import HOSTILE, write_policy


@pytest.fixture(scope="session")
def _generated_sample(tmp_path_factory):
    folder = tmp_path_factory.mktemp("sample")
    copy_base(folder)
    shutil.copy(Path(__file__).with_name("sample.yaml"), folder / "specs")
    assert run("generate", cwd=folder) == (0, "", "")
    shutil.rmtree(folder / "generated")
    return folder


@pytest.fixture
def sample(_generated_sample, tmp_path):
    """The working folder, as a small project."""
    return shutil.copytree(_generated_sample, tmp_path, dirs_exist_ok=True)


@pytest.fixture
def hostile(sample):
    """As `sample`, with HOSTILE for a doc and for reasons. Returns a policy that has it too."""
    for text in ("Connections stay open.", "It is only a hint.", "Accept connections."):
        replace_text(sample / "specs/sample.yaml", text, json.dumps(HOSTILE))
    return write_policy({"calls": ["listen"], "tier": "moderate", "why": HOSTILE}, name="<b>.yaml")
