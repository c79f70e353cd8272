"""No call gets past the module, and no variant reaches the module, its launcher or its twins."""

import pytest

from run.support import DIVERGENCE, DONE, outcome
from tree.support import shell_root

from .support import ARM, X86, on, only_on_x86

pytestmark = pytest.mark.slow


@on(X86)
@pytest.mark.parametrize(
    ("program", "scenario", "logged"),
    [
        ("unusual", "kill_own_group", "reaches into a monitor or a variant"),
        ("unusual", "map_writable_later", "could become writable"),
        ("module", "reach_the_device", ""),
        ("module", "huge_lengths", ""),
    ],
)
def test_a_call_fails_in_all_variants(machine, program, scenario, logged):
    result = machine.run(*machine.variants(program), "--", scenario, cwd=machine.folder())
    text = result.stderr.decode()
    assert outcome(result)[:2] == DONE[:2], text
    assert logged in text if logged else text == ""


@on(X86)
def test_what_a_null_pointer_points_to_is_compared_too(machine):
    result = machine.run(*machine.variants("module"), "--", "differ_in_page_zero")
    assert (result.returncode, result.stdout) == (DIVERGENCE, b""), result.stderr.decode()


@on(ARM)
@pytest.mark.parametrize("target", ["launcher", "follower"])
def test_the_run_itself_cannot_be_reached(machine, target):
    with machine.start(*machine.variants("module"), "--", "reach_a_process") as run:
        assert run.stdout.readline() == b"ready\n"
        pid = run.pid if target == "launcher" else machine.children(run.pid)[1]
        stdout, stderr = run.communicate(b"%d\n" % pid)
    assert (run.returncode, stdout) == DONE[:2], stderr.decode()


@only_on_x86
@pytest.mark.parametrize(
    ("program", "scenario"),
    [("divergent", "i386_entry"), ("divergent", "x32_entry"), ("module", "vsyscall")],
)
def test_another_entry_point_is_stopped_even_if_all_use_it(machine, program, scenario):
    words = machine.variants(program, ["x86_64", "x86_64"])
    root = shell_root("x86_64")
    loader = next(root.glob("**/x86_64-linux-gnu/ld-linux*"))
    native = machine.guest.run(loader, "--library-path", loader.parent, words[-1], scenario)
    assert native.returncode == 0
    result = machine.run(*words, "--", scenario)
    assert (result.returncode, result.stdout) == (DIVERGENCE, b"")
    assert b"a variant used another ABI's entry point" in result.stderr
