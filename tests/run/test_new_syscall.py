"""A syscall is added by editing YAML alone."""

import re

import pytest

from .support import builds, only_message, outcome

SPEC = """\
version: 1

calls:
  getcwd:
    doc: Read the path of the working directory.
    args:
      path: {out: bytes, length: result}
      size: {capacity: path}
    returns: size
    effects: [inspects]
    tier: moderate
    run: leader
"""
BUILDING = re.compile(rb"isocall: (building|built) the ")


def remove_call(project, name):
    removed = 0
    for path in (project / "specs").rglob("*.yaml"):
        text = path.read_text()
        for call in re.findall(rf"^  {name}:\n(?:    .*\n|\n)*", text, flags=re.M):
            text = text.replace(call, "")
            for anchor, value in re.findall(r": &([\w-]+) (.*)", call):
                text = text.replace(f"*{anchor}", value)
            path.write_text(text)
            removed += 1
    assert removed == 1


@pytest.mark.slow
def test_a_program_that_got_enosys_works_after_generate(isocall, project):
    def generate():
        result = isocall("generate")
        assert result.returncode == 0, result.stdout + result.stderr

    def run():
        return isocall("run", *builds("honest.c"), "--", "working_folder", env={"CFLAGS": "-O0"})

    remove_call(project, "getcwd")
    generate()
    before = run()
    assert outcome(before)[:2] == (0, b"Function not implemented\n" * 2 + b"done\n")
    logged = [line for line in before.stderr.splitlines() if not BUILDING.match(line)]
    assert logged == [b"isocall: getcwd on x86_64 has no spec, so it fails with ENOSYS"]

    (project / "specs/mine.yaml").write_text(SPEC)
    assert "run 'isocall generate'" in only_message(run(), 125)

    generate()
    after = run()
    assert outcome(after)[:2] == (0, f"{project.resolve()}\n".encode() * 2 + b"done\n")
    assert b"no spec" not in after.stderr
