"""What the audit says about a small project, read from its JSON."""

from pathlib import Path

import pytest

from generator.projects import run

from .support import entries, line_at, output, report, write_policy

pytestmark = pytest.mark.usefixtures("sample")


def pick(record, *keys):
    return tuple(record[key] for key in keys)


def test_a_call_and_its_case():
    read = entries()["read"]
    keys = ("when", "tier", "run", "effects", "replicated")
    assert pick(read, *keys) == ("", "moderate", "leader", ["reads"], ["result", "buffer"])
    assert [pick(case, *keys) for case in read["cases"]] == [
        ("fd is private", "none", "local", ["reads"], [])
    ]
    assert {key: line_at(source) for key, source in read["cases"][0]["sources"].items()} == {
        "when": "- when: {fd: {is: private}}",
        "tier": "tier: none",
        "run": "run: local",
        "effects": "effects: [reads]",
        "why": "why: A private file is the variant's own.",
    }


def test_hooks_and_refusals():
    found, keys = entries(), ("run", "hook", "errno", "replicated")
    assert pick(found["wait4"], *keys) == ("all", "wait", None, [])
    assert pick(found["shutdown"], *keys) == ("refuse", None, "EACCES", [])
    assert found["fcntl"]["unknown"] == "EINVAL"


@pytest.mark.parametrize(
    ("name", "expected"),
    [
        ("read", {"count": "capacity", "the address of buffer": "pointer"}),
        ("listen", {"backlog": "ignored"}),
        ("lseek", {}),
        ("mprotect", {"address": "address"}),
        ("openat", {"O_LARGEFILE in flags": "ignored", "the address of path": "pointer"}),
        ("epoll_ctl", {"event": "when", "data": "cookie", "the address of event": "pointer"}),
        ("wait4", {"the output in status": "own", "the address of status": "pointer"}),
        (
            "fcntl.F_SETLK",
            {
                "lock.l_len": "when",
                "lock.l_pid": "ignored",
                "lock.l_whence": "unused",
                "the address of lock": "pointer",
            },
        ),
    ],
)
def test_what_is_not_compared(name, expected):
    assert {item["subject"]: item["kind"] for item in entries()[name]["uncompared"]} == expected


def test_what_is_not_compared_has_its_reason_and_its_line():
    found = entries()
    items = {item["subject"]: item for item in found["fcntl.F_SETLK"]["uncompared"]}
    assert items["lock.l_len"]["why"] == "The kernel uses it only when l_type is not 2."
    for subject in ("lock.l_pid", "lock.l_whence"):
        assert items[subject]["why"] in line_at(items[subject]["source"])
    [private] = found["read"]["cases"][0]["uncompared"]
    assert pick(private, "kind", "why") == ("private", "A private file is the variant's own.")
    assert [pick(group, "paths", "why") for group in report()["private"]] == [
        (["/etc/ld.so.*"], "Each root has its own.")
    ]


def test_private_files_of_some_runs_name_the_abi():
    group = "{paths: [/proc/cpuinfo], from: machine, with: arm, why: Only it reads this.}"
    Path("specs/arm.yaml").write_text(f"private-files: [{group}]\n")
    assert [group["with_abi"] for group in report()["private"]] == ["arm", None]
    assert "| from the machine, in a run with arm |" in output("audit", "--format=markdown")


def test_forms_are_plain_names_and_routes_have_the_detail():
    found = entries()
    assert found["listen"]["forms"]["i386"] == ["listen", "socketcall"]
    assert found["listen"]["forms"]["x86_64"] == ["listen"]
    gateway = {"syscall": "socketcall", "number": 102, "selectors": ["SYS_LISTEN"]}
    assert gateway in found["listen"]["routes"]["i386"]
    assert found["fcntl"]["forms"]["arm"] == ["fcntl", "fcntl64"]
    assert found["sync_file_range2"]["forms"]["arm"] == ["sync_file_range2", "arm_sync_file_range"]
    assert found["sync_file_range2"]["forms"]["x86_64"] == []


def test_syscalls_without_a_spec_are_listed():
    unspecified = report()["unspecified"]
    assert "write" in unspecified["arm"]
    assert {"read", "socketcall", "arm_sync_file_range"}.isdisjoint(unspecified["arm"])


def test_a_weakening_has_its_reason_and_its_line():
    policy = write_policy({"calls": ["listen"], "tier": "none", "why": "Nobody connects."})
    listen = entries(policy)["listen"]
    [weakening] = listen["weakenings"]
    assert pick(weakening, "before", "after", "why") == ("high", "none", "Nobody connects.")
    assert weakening["source"] == "mine.yaml:2"
    assert line_at(listen["sources"]["tier"]) == "tier: none"
    assert pick(listen["uncompared"][0], "kind", "why") == ("tier-none", "Nobody connects.")


def test_a_guarded_weakening_is_a_case():
    rule = {"calls": ["listen"], "descriptors": ["pipe"], "tier": "moderate", "why": "It fails."}
    listen = entries(write_policy(rule))["listen"]
    assert pick(listen, "tier", "weakenings") == ("high", [])
    [case] = listen["cases"]
    assert pick(case, "when", "tier") == ("fd is pipe", "moderate")
    assert [item["why"] for item in case["weakenings"]] == ["It fails."]


def test_allowing_a_refused_call_is_a_weakening():
    policy = write_policy({"calls": ["shutdown"], "run": "leader", "why": "Clients hang."})
    shutdown = entries(policy)["shutdown"]
    assert pick(shutdown, "run", "errno", "replicated") == ("leader", None, ["result"])
    assert [pick(item, "before", "after") for item in shutdown["weakenings"]] == [
        ("refuse", "high")
    ]


def test_overlays_are_weighed_against_each_other():
    up = write_policy({"tier": "high"}, name="up.yaml")
    down = write_policy({"tier": "moderate", "why": "Speed."}, name="down.yaml")
    found = entries(up, down)
    assert [item["source"] for item in found["read"]["weakenings"]] == ["down.yaml:2"]
    assert pick(entries(down, up)["listen"], "tier", "weakenings") == ("high", [])


def test_an_overlay_does_not_hide_the_reasons_of_what_it_leaves_alone():
    found = entries(write_policy({"tier": "moderate", "why": "Speed."}))
    assert pick(found["read"], "why", "weakenings") == ("", [])
    assert pick(found["shutdown"], "why", "weakenings") == ("Connections stay open.", [])


def test_a_rule_that_a_later_one_hides_is_left_out():
    chosen = {"calls": ["lseek"], "when": {"whence": {"is": 1}}}
    policy = write_policy({**chosen, "tier": "none", "why": "Speed."}, {**chosen, "tier": "high"})
    assert [case["tier"] for case in entries(policy)["lseek"]["cases"]] == ["high"]


def test_a_case_that_no_call_can_meet_is_left_out():
    files = {"calls": ["listen"], "descriptors": ["file"], "tier": "moderate", "why": "Speed."}
    pipes = {"calls": ["listen"], "descriptors": ["pipe"], "tier": "none", "why": "Speed."}
    cases = entries(write_policy(files, pipes))["listen"]["cases"]
    assert {case["when"]: case["tier"] for case in cases} == {
        "fd is file": "moderate",
        "fd is pipe": "none",
    }


@pytest.mark.parametrize(
    ("rule", "expected"),
    [
        ({"calls": ["read"], "tier": "high"}, ("moderate", "leader")),
        ({"calls": ["fcntl.F_SETFD"], "tier": "high"}, ("moderate", "leader")),
        ({"calls": ["fcntl.F_GETFD", "fcntl.F_SETFD"], "tier": "high"}, ("high", "leader")),
        ({"effects": ["changes-descriptors"], "tier": "none"}, ("none", "leader")),
        ({"tier": "high"}, ("high", "leader")),
        ({"calls": ["fcntl.F_GETFD"], "tier": "none"}, ("moderate", "leader")),
        ({"calls": ["fcntl"], "tier": "none"}, ("none", "leader")),
        ({"calls": ["fcntl.F_SETLK"], "run": "refuse"}, ("moderate", "leader")),
        ({"calls": ["fcntl"], "run": "refuse"}, ("moderate", "refuse")),
    ],
)
def test_a_multiplexer_follows_what_holds_for_all_its_commands(rule, expected):
    fcntl = entries(write_policy({**rule, "why": "A test."}))["fcntl"]
    assert pick(fcntl, "tier", "run", "effects") == (*expected, ["changes-descriptors"])


def test_output_goes_to_a_file():
    assert output("audit", "--format=json", "--output=audit.json") == ""
    assert Path("audit.json").read_text() == output("audit", "--format=json")


def test_a_reader_of_the_old_output_still_has_all_of_it():
    Path("audit.json").write_text("before")
    with Path("audit.json").open() as reader:
        output("audit", "--format=json", "--output=audit.json")
        assert reader.read() == "before"


@pytest.mark.parametrize("command", [["audit"], ["explain", "read"]])
def test_exit_statuses(command):
    missing = run(*command, "--policy=absent")
    assert (missing.status, missing.stdout) == (2, "")
    assert "the policy 'absent' is no file" in missing.stderr
    wrong = run(*command, "--policy", write_policy({"calls": ["listen"], "tier": "none"}))
    assert (wrong.status, wrong.stdout) == (1, "")
    assert "mine.yaml:4:9: error[missing-why]" in wrong.stderr
    Path("specs/broken.yaml").write_text("cals: {}\n")
    broken = run(*command)
    assert (broken.status, broken.stdout) == (1, "")
    assert "specs/broken.yaml:1:1: error[unknown-key]" in broken.stderr
