"""Whatever happens to a run, the kernel's log stays clean and the module keeps no memory."""

import re
import signal

import pytest

from conftest import ALL_CASES
from isocall.cache import content_key
from run.support import DIVERGENCE, DONE, outcome
from toolchain import ISOCALL, REPOSITORY, check_run

from .building import module
from .memory import held, no_leak
from .support import ARM, PROGRAMS, X86, on, only_on_arm

pytestmark = pytest.mark.slow
KILLS = 300 if ALL_CASES else 10
CYCLES = 50
CYCLES_PER_RUN = 1 if ALL_CASES else 5
# In QEMU 7.2, a processor that runs code while another patches it can keep the old translation.
UNHOOKED = "ftrace does not call the module"
HEADERS = [REPOSITORY / name for name in ("generated", "backends/core", "backends/kernel/launcher")]


@pytest.fixture
def machine(machine):
    with no_leak(machine):
        yield machine


@on(ARM)
def test_the_modules_memory_can_be_seen(machine):
    with machine.start(*machine.variants("honest"), "--", "wait") as run:
        assert run.stdout.readline() == b"ready\n"
        assert {"task_create", "task_settle_in"} <= held(machine).keys()


@on(X86, ARM)
def test_killing_any_process_at_any_moment(machine):
    command = machine.command("--lag=20", *machine.variants("module"), "--", "churn")
    result = machine.guest.run(machine.own("killer"), KILLS, *command, timeout=30 * KILLS)
    statuses = [int(line) for line in result.stdout.split()]
    assert (len(statuses), statuses[:2]) == (KILLS + 2, [0, 0]), result.stderr.decode()
    # 125 and 126 are for a variant that was killed before the start.
    assert set(statuses) <= {0, DIVERGENCE, 125, 126, -signal.SIGKILL}
    assert set(statuses) != {0}


@on(X86, ARM)
def test_bad_control_requests(machine, tmp_path):
    check_run(ISOCALL, "compile-policy", "--out", tmp_path / "table")
    machine.guest.check("cp", tmp_path / "table", table := machine.folder() / "table")
    # The last flag makes a change to the headers build it anew.
    flags = [*(f"-iquote{folder}" for folder in HEADERS), f"-DKEY={content_key(*HEADERS)}"]
    program = machine.own("requests", *flags)
    for scenario in re.findall(r"^SCENARIO\((\w+)", (PROGRAMS / "requests.c").read_text(), re.M):
        assert outcome(machine.guest.run(program, scenario, table)) == DONE, scenario


@on(ARM)
def test_loading_and_unloading_under_load(machine):
    """The load has seccomp filters, children and signals, so it passes through every hook."""
    words = [*machine.variants("module"), "--", "churn"]
    load, brief = (
        " ".join(map(str, command))
        for command in (
            machine.command(*words, backend="ptrace"),
            machine.command(*[machine.own("job")] * 2),
        )
    )
    script = f"""
        set -e
        for cycle in $(seq {CYCLES}); do
            insmod {module(machine.guest.kernel)}
            [ $((cycle % {CYCLES_PER_RUN})) != 0 ] || {brief} 2>&1 || echo $?
            until rmmod isocall; do :; done
        done
    """
    with machine.unloaded(), machine.guest.start("sh", "-c", f"while {load}; do :; done") as other:
        assert other.stdout.readline() == b"done\n"
        runs, refusals = re.subn(rf".*{UNHOOKED}.*\n125\n", "", machine.shell(script))
        assert other.poll() is None
        machine.shell(f"kill -KILL -{other.pid}")
    assert runs == "1\n" * (CYCLES // CYCLES_PER_RUN - refusals) != ""


@only_on_arm
@pytest.mark.parametrize("bystander", ["filtered", "signalled"])
def test_no_variant_runs_past_a_hook_that_is_not_called(machine, bystander):
    """The emulator may lose the hook that the bystander runs. If not, the divergence shows."""
    words = [*machine.variants("module"), "--", "differ_in_a_handler"]
    program = machine.own(bystander)
    with machine.unloaded(), machine.guest.start("taskset", 2, program) as other:
        assert other.stdout.readline() == b"ready\n"
        machine.guest.check("taskset", 1, "insmod", module(machine.guest.kernel))
        machine.shell(f"kill -KILL {other.pid}")
        result = machine.run(*words)
        machine.shell("until rmmod isocall; do :; done")
    report = result.stderr.decode()
    status, cause = (125, UNHOOKED) if UNHOOKED in report else (DIVERGENCE, "write")
    assert (result.returncode, result.stdout) == (status, b""), report
    assert cause in report
