"""The rules that always hold, under the kernel backend."""

import pytest

from rules.checks import CHECKS
from toolchain import ISOCALL, check_run

from .support import only_on_x86

pytestmark = pytest.mark.slow


@only_on_x86
@pytest.mark.parametrize("check", CHECKS)
def test_a_rule(machine, check, tmp_path):
    def compiled(word):
        """The one executable reads tables, not YAML."""
        if not str(word).startswith("--policy="):
            return word
        source = tmp_path / word.removeprefix("--policy=")
        check_run(ISOCALL, "compile-policy", f"--policy={source}", f"--out={source}.table")
        return f"--policy={source}.table"

    check(lambda *words: machine.run(*map(compiled, words), cwd=tmp_path))
