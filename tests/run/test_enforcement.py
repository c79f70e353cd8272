"""What the audit shows is what the monitor enforces, under each shipped policy."""

import json
import re
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

from toolchain import PROGRAMS, REPOSITORY

from .support import builds

POLICIES = sorted(path.stem for path in (REPOSITORY / "specs/policies").glob("*.yaml"))
CALLS = re.findall(r"^ALONE\((\w+),", (PROGRAMS / "enforced.c").read_text(), re.MULTILINE)
LOCK_STEP = {
    "default": {"write", "mkdirat", "sendto", "umask", "execveat"},
    "comprehensive": set(CALLS),
    "information-disclosure": {"write", "sendto", "execveat"},
    "code-execution": {"execveat"},
}


@pytest.mark.slow
@pytest.mark.parametrize("policy", POLICIES)
def test_the_leader_waits_at_exactly_the_calls_that_the_audit_calls_high(isocall, policy):
    audit = json.loads(isocall("audit", "--format=json", f"--policy={policy}").stdout)
    high = {call["name"] for call in audit["calls"] if call["tier"] == "high"} & set(CALLS)
    assert high == LOCK_STEP.get(policy, LOCK_STEP["default"])

    words = [f"--policy={policy}", "--lag=0.3", *builds("enforced.c", odd=1), "--"]

    def run_alone(call):
        output = isocall("run", f"--report={call}.json", *words, call).stdout
        stopped_at = json.loads(Path(f"{call}.json").read_text())["divergence"]["call"]
        assert stopped_at in (call, "mmap")
        return stopped_at, output

    with ThreadPoolExecutor(len(CALLS)) as pool:  # each run does little but wait
        stops, outputs = zip(*pool.map(run_alone, CALLS), strict=True)
    waited_at, output = set(stops), b"".join(outputs)
    assert waited_at - {"mmap"} == high
    assert (output == b"leak", Path("made").exists()) == (
        "write" not in high,
        "mkdirat" not in high,
    )
