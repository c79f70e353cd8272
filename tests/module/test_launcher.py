"""`isocall run --backend kernel` as a process: its flags, its messages and its signals."""

import json
import random
import signal
from contextlib import ExitStack

import pytest

from guests.cases import DIVERGING, check_diverging
from run.support import DIVERGENCE, DONE, builds, only_message, outcome
from tree.test_outside_signals import NUMBERS

from .support import ARM, X86, on, until

pytestmark = pytest.mark.slow


def test_without_the_module_the_message_says_how_to_get_it(isocall):
    message = only_message(isocall("run", "--backend=kernel", *builds("hello.c")), 125)
    assert "needs its module" in message
    assert "isocall module --out DIR" in message


@on(X86)
def test_trace_is_refused(machine):
    result = machine.guest.run(machine.monitor, "trace", "--backend=kernel", "/bin/true")
    assert "works only with --backend ptrace" in only_message(result, 125)


@on(X86)
def test_only_a_privileged_user_can_start_a_run(machine):
    machine.guest.check("chmod", "666", "/dev/isocall")
    result = machine.run(*machine.variants("honest"), "--", "files", user=1000)
    assert "needs CAP_SYS_ADMIN" in only_message(result, 125)


@on(X86)
def test_enet_is_refused(machine):
    result = machine.run(*machine.variants("honest")[:-1], "enet://127.0.0.1:1")
    assert "speaks only tcp://" in only_message(result, 125)


@on(X86)
def test_a_program_that_cannot_be_executed(machine):
    folder = machine.folder()
    machine.guest.check("cp", machine.own("job"), folder / "busy")
    with machine.guest.start("sh", "-c", f"exec 3>> {folder}/busy; echo ready; cat") as writer:
        assert writer.stdout.readline() == b"ready\n"
        result = machine.run(folder / "busy", folder / "busy")
    assert "cannot execute it: Text file busy" in only_message(result, 126)


@on(ARM)
def test_several_runs_coexist_and_hold_the_module(machine):
    with ExitStack() as stack:
        words = [*machine.variants("unusual", odd=1), "--"]
        honest, diverging = runs = [
            stack.enter_context(machine.start(*flags, *words, *scenario))
            for flags, scenario in (
                ([], ["listen"]),
                (["--policy=comprehensive"], ["diverge", "first", "write"]),
            )
        ]
        assert [run.stdout.readline() for run in runs] == [b"ready\n"] * 2
        assert machine.guest.run("rmmod", "isocall").returncode != 0
        assert (diverging.communicate()[0], diverging.returncode) == (b"", DIVERGENCE)
        assert (honest.communicate(b"echo\n"), honest.returncode) == ((b"echo\ndone\n", b""), 0)


@on(X86)
@pytest.mark.parametrize(
    ("target", "words"),
    [("", []), ("-", []), ("", ["daemon"])],
    ids=["launcher", "group", "daemon"],
)
def test_each_signal_arrives_once_with_its_sender(machine, target, words):
    with machine.start(*machine.variants("unusual"), "--", "listen", *words) as run:
        assert run.stdout.readline() == b"ready\n"
        for number in NUMBERS:
            sender = int(machine.shell(f"kill -{number} {target}{run.pid}; echo $$"))
            assert run.stdout.readline() == b"%d from %d\n" % (number, sender)
        assert (run.communicate(), run.returncode) == ((b"done\n", b""), 0)


@on(X86)
def test_the_launcher_stops_and_continues_with_the_program(machine):
    # A group whose parent is in another session ignores SIGTSTP.
    command = machine.command(*machine.variants("unusual"), "--", "listen")
    with machine.guest.start(machine.own("job"), *command) as job:
        assert job.stdout.readline() == b"ready\n"
        (launcher,) = machine.children(job.pid)
        machine.shell(f"kill -TSTP -{launcher}")
        assert job.stdout.readline() == b"stopped\n"
        assert (job.communicate(b"echo\n"), job.returncode) == ((b"echo\ndone\n", b""), 0)


@on(ARM)
@pytest.mark.parametrize("scenario", ["wait", "busy"])
def test_a_fatal_signal_to_every_process_is_no_divergence(machine, scenario):
    with machine.start(*machine.variants("honest"), "--", scenario) as run:
        assert run.stdout.readline() == b"ready\n"
        machine.guest.check("kill", *reversed(machine.children(run.pid)))
        assert (run.wait(), run.stderr.read()) == (128 + signal.SIGTERM, b"")


@on(ARM)
@pytest.mark.parametrize("victim", range(2))
def test_killing_one_variant_stops_the_run(machine, victim):
    with machine.start(*machine.variants("honest"), "--", "wait") as run:
        assert run.stdout.readline() == b"ready\n"
        machine.guest.check("kill", "-KILL", machine.children(run.pid)[victim])
        assert run.wait() == DIVERGENCE
        assert b"killed by SIGKILL" in run.stderr.read()


@on(X86, ARM)
def test_no_process_outlives_a_killed_launcher(machine):
    def tree(pid):
        return [found for child in machine.children(pid) for found in (child, *tree(child))]

    with machine.start(*machine.variants("unusual"), "--", "diverge") as run:
        assert run.stdout.readline() == b"ready\n"
        pids = tree(run.pid)
        assert len(pids) >= 8
        run.kill()
        until(
            lambda: not {f"/proc/{pid}" for pid in pids} & {*machine.shell("echo /proc/*").split()}
        )


@on(X86, ARM)
def test_a_variant_that_never_arrives_is_given_up(machine):
    result = machine.run("--lag=0.5", *machine.variants("divergent", odd=1), "--", "spin")
    assert (result.returncode, result.stdout) == (DIVERGENCE, b"")
    assert b"fell too far behind" in result.stderr


@on(X86)
def test_a_leader_can_be_killed_while_its_ring_is_full(machine):
    def is_waiting(pid):
        return machine.guest.check("cat", f"/proc/{pid}/stat").rpartition(") ")[2][0] in "DI"

    with machine.start("--lag=0", *machine.variants("module"), "--", "outrun") as run:
        assert run.stdout.readline() == b"ready\n"
        leader, _ = machine.children(run.pid)
        until(lambda: is_waiting(leader))
        machine.guest.check("kill", "-KILL", leader)
        assert run.wait() == DIVERGENCE
        assert b"held up its twin, which had been killed" in run.stderr.read()


@on(X86)
def test_the_last_of_three_variants_is_compared_too(machine, tmp_path):
    case = DIVERGING[0]
    words = machine.variants(case.program, [*machine.abis, machine.abis[0]], odd=2)
    check_diverging(machine.runner(["--policy=comprehensive", *words]), case, tmp_path)


@on(X86)
def test_it_restarts_after_a_divergence(machine, tmp_path):
    flags = ["--restart", "--restart-delay=0.01", f"--report={tmp_path}/report.json"]
    words = [*flags, *machine.variants("restarts", odd=1), "--", "breed"]
    result = machine.run(*words, input=b"dd.", cwd=machine.folder())
    assert outcome(result)[:2] == DONE[:2], result.stderr.decode()
    report = json.loads((tmp_path / "report.json").read_text())
    assert (report["outcome"], report["restarts"]) == ("exit", 2)


@on(ARM)
def test_the_report_is_that_of_the_ptrace_backend(machine, tmp_path):
    page = random.Random(1).randbytes(100_000)
    (tmp_path / "www").mkdir()
    (tmp_path / "www/page").write_bytes(page)
    reports = []
    for backend in ("kernel", "ptrace"):
        words = ["--static=www", f"--report={backend}.json", *machine.variants("static_files")]
        result = machine.run(*words, "--", "forms", cwd=tmp_path, backend=backend)
        assert outcome(result) == (0, page[:7000] + b"done\n", b"")
        reports.append(json.loads((tmp_path / f"{backend}.json").read_text()))
    assert reports[0] == reports[1]
    assert reports[0]["bytes"] == {"replicated": 0, "static": 6000}
