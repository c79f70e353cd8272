"""`isocall module`, and a user's own project from its YAML to a module that DKMS has built."""

import os
import subprocess
from pathlib import Path

import pytest

from guests.cases import DIVERGING, HONEST, check_diverging, check_honest
from guests.packages import kernel
from isocall import __version__
from run.support import DONE, only_message, outcome
from run.test_new_syscall import remove_call
from toolchain import CACHE, ISOCALL, debian

from .building import headers, make_settings
from .support import OLD_X86, Machine, only_on_x86

SPEC = """\
version: 1

calls:
  modify_ldt:
    doc: Read a table of segments.
    args:
      function: i32
      table: {out: bytes, length: result}
      size: {capacity: table}
    returns: size
    effects: [inspects]
    tier: moderate
    run: leader
"""


def test_writing_the_source_again_changes_only_what_differs(isocall):
    assert isocall("module", "--out", "source").returncode == 0
    kept, edited, stale = (Path("source", name) for name in ("Kbuild", "core/wire.c", "core/old.c"))
    original = edited.read_bytes()
    edited.write_text("edited")
    stale.touch()
    os.utime(kept, (1, 1))
    assert isocall("module", "--out", "source").returncode == 0
    assert (kept.stat().st_mtime, edited.read_bytes(), stale.exists()) == (1, original, False)


def test_a_folder_with_other_files_is_left_alone(isocall):
    Path("core").mkdir()
    Path("core/mine.c").touch()
    assert "is not empty" in only_message(isocall("module", "--out", "."), 2)
    assert list(Path().rglob("*.c")) == [Path("core/mine.c")]


@pytest.mark.slow
@only_on_x86
def test_the_shipped_specs_do_not_let_that_call_run(machine):
    result = machine.run(*machine.variants("module"), "--", "read_segments")
    assert result.returncode == 1
    assert b"so it fails with ENOSYS" in result.stderr


def build_with_dkms(target, sources):
    """Without root, in folders of its own. Returns the module."""
    dkms = debian("x86_64", "dkms", dependencies=False) / "usr/sbin/dkms"
    tree = Path("tree").absolute()
    tree.mkdir()
    command = [dkms, "build", f"isocall/{__version__}", "-k", f"{target.release}/x86_64"]
    command += ["--sourcetree", sources, "--dkmstree", tree, "--kernelsourcedir", headers(target)]
    settings = " ".join(word.replace(" ", r"\ ") for word in make_settings(target))
    environment = {**os.environ, "MAKEFLAGS": settings}
    result = subprocess.run(command, env=environment, capture_output=True, text=True)
    logs = [log.read_text() for log in tree.rglob("make.log")]
    assert result.returncode == 0, "".join([result.stdout, result.stderr, *logs])
    return next(tree.glob("isocall/*/*/x86_64/module/isocall.ko"))


@pytest.mark.slow
def test_a_syscall_added_in_yaml_works_in_the_module_that_dkms_builds(project):
    remove_call(project, "modify_ldt")
    (project / "specs/mine.yaml").write_text(SPEC)
    source = project / f"src/isocall-{__version__}"
    for words in (["generate"], ["module", "--out", source], ["build", "--out", "bin"]):
        subprocess.run(
            [ISOCALL, *words], env={**os.environ, "ISOCALL_CACHE": str(CACHE)}, check=True
        )
    own_module = build_with_dkms(kernel(*OLD_X86.split("-")), source.parent)

    machine = Machine(OLD_X86, shared=[project])
    with machine.guest:
        machine.load(own_module)
        words = [*machine.variants("module"), "--", "read_segments"]
        assert "of other specs than this monitor" in only_message(machine.run(*words), 125)
        machine.monitor = project / "bin/isocall"
        assert outcome(machine.run(*words)) == DONE

        # No other test boots this kernel by default, or lets its addresses be random.
        for case in HONEST[15::16]:
            check_honest(machine.runner(machine.variants(case[0])), *case, machine.folder())
        for index, case in enumerate(DIVERGING[15::16]):
            (folder := project / f"diverging-{index}").mkdir()
            check_diverging(machine.runner(machine.variants(case.program, odd=1)), case, folder)
        machine.check_log()
