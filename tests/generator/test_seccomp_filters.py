"""A filter lets a call past the monitor only if the C decoder and the rules call it local."""

import json
import random
import shutil
import struct
from collections import defaultdict

import pytest

from toolchain import ABIS, REPOSITORY

from .native import ask, build, default_table
from .projects import HERE, copy_base, run
from .seccomp import ALLOW, TRACE, interpret

pytestmark = pytest.mark.slow


class Filters:
    def __init__(self, root):
        self.root = root
        self.table = default_table(root)
        self.facts = {abi: json.loads((root / f"abi-db/{abi}.json").read_text()) for abi in ABIS}
        self.programs = defaultdict(list)
        for line in ask(build("print_filters", root), [self.table]):
            source, abi, *instruction = line.split()
            self.programs[source, abi].append(tuple(map(int, instruction)))

    def arch(self, abi):
        return self.facts[abi]["constants"][ABIS[abi]["audit-arch"]]

    def action(self, abi, number, words, operands=None):
        return interpret(self.programs["table", abi], self.arch(abi), number, words, operands)

    def allows(self, abi, syscall, *words):
        """A word is a number, or names joined by |."""
        facts = self.facts[abi]
        values = [
            word if isinstance(word, int) else sum(facts["constants"][n] for n in word.split("|"))
            for word in [*words, *[0] * (6 - len(words))]
        ]
        return self.action(abi, facts["syscalls"][syscall], values) == ALLOW


@pytest.fixture(scope="module")
def shipped():
    return Filters(REPOSITORY)


@pytest.fixture(scope="module")
def guarded(tmp_path_factory):
    root = tmp_path_factory.mktemp("guarded")
    copy_base(root)
    shutil.copy(HERE / "guards.yaml", root / "specs")
    assert run("generate", cwd=root) == (0, "", "")
    return Filters(root)


def random_word(rng, operands, bits):
    """Mostly what the filter looks for, or a near miss."""
    first, second = rng.choices(sorted(operands), k=2)
    bit = 1 << rng.randrange(rng.choice([20, bits]))
    near = [first | second, first ^ bit, first | rng.getrandbits(32) << 32, rng.getrandbits(bits)]
    return rng.choice([first, rng.choice(near)]) % (1 << bits)


def allowed_calls(filters, abi):
    rng = random.Random(abi)
    facts = filters.facts[abi]
    numbers = list(facts["syscalls"].values())
    for number in [*numbers, max(numbers) + 1, 0xFFFFFFFF]:
        operands = [{0} for _ in range(6)]
        filters.action(abi, number, [0] * 6, operands)
        # Where the filter reads no word, one answer stands for all, but the rules may read some.
        reads_words = operands != [{0}] * 6
        is_allowed = filters.action(abi, number, [0] * 6) == ALLOW
        for _ in range(1000 if reads_words else 100 if is_allowed else 2):
            words = [random_word(rng, seen, facts["word-size"] * 8) for seen in operands]
            action = filters.action(abi, number, words, operands)
            assert action in (ALLOW, TRACE)
            if action == ALLOW:
                yield number, *words


@pytest.mark.parametrize("abi", ABIS)
@pytest.mark.parametrize("specs", ["shipped", "guarded"])
def test_only_local_calls_are_allowed(request, specs, abi):
    filters = request.getfixturevalue(specs)
    calls = list(allowed_calls(filters, abi))
    records = [struct.pack("<8Q", list(ABIS).index(abi), *call) for call in calls]
    verdicts = ask(build("judge_calls", filters.root), [filters.table, *records])
    assert len(calls) > 500
    assert [call for call, verdict in zip(calls, verdicts, strict=True) if verdict != "local"] == []


@pytest.mark.parametrize("abi", ABIS)
def test_common_local_calls_need_no_stop(shipped, abi):
    mmap = "mmap2" if "mmap2" in shipped.facts[abi]["syscalls"] else "mmap"
    anonymous = "MAP_PRIVATE|MAP_ANONYMOUS"
    assert shipped.allows(abi, "brk", 0x10000)
    assert shipped.allows(abi, "munmap", 0x10000, 4096)
    # A filter cannot read arguments that lie in memory.
    in_registers = mmap == "mmap2" or "mmap-in-memory" not in ABIS[abi].get("traits", [])
    assert shipped.allows(abi, mmap, 0, 4096, "PROT_READ|PROT_WRITE", anonymous) == in_registers
    assert shipped.allows(abi, "mprotect", 0x10000, 4096, "PROT_READ")
    assert shipped.allows(abi, "madvise", 0x10000, 4096, "MADV_DONTNEED")

    assert not shipped.allows(abi, mmap, 0, 4096, "PROT_READ|PROT_EXEC", anonymous, 0xFFFFFFFF)
    assert not shipped.allows(abi, mmap, 0, 4096, "PROT_READ", "MAP_SHARED", 3)
    assert not shipped.allows(abi, "mprotect", 0x10000, 4096, "PROT_EXEC")
    assert not shipped.allows(abi, "madvise", 0x10000, 4096, "MADV_REMOVE")
    for syscall in ("write", "openat", "close", "execve", "exit_group", "set_tid_address"):
        assert not shipped.allows(abi, syscall)


@pytest.mark.parametrize("abi", ABIS)
def test_conditions_use_the_abis_own_values(guarded, abi):
    assert guarded.allows(abi, "read", "O_DIRECTORY")
    assert guarded.allows(abi, "read", "O_NOFOLLOW|O_LARGEFILE", 1)
    assert guarded.allows(abi, "write", 0xFFFF)
    assert guarded.allows(abi, "close", 3, 2)
    assert guarded.allows(abi, "fcntl", "F_GETFL")

    assert not guarded.allows(abi, "read", "O_DIRECTORY|O_CREAT")
    assert not guarded.allows(abi, "read", "O_NOFOLLOW", 7)
    assert not guarded.allows(abi, "close", 3, 1)
    assert not guarded.allows(abi, "fcntl", "F_GETFD")


@pytest.mark.parametrize("abi", ABIS)
def test_other_entry_points_always_stop(shipped, abi):
    for number in shipped.facts[abi]["syscalls"].values():
        for other in ABIS.keys() - {abi}:
            program = shipped.programs["table", abi]
            assert interpret(program, shipped.arch(other), number, [0] * 6) == TRACE
        assert shipped.action(abi, number | 0x40000000, [0] * 6) == TRACE  # x32


@pytest.mark.parametrize("abi", ABIS)
def test_generated_filter_is_the_default_tables(shipped, abi):
    assert shipped.programs["generated", abi] == shipped.programs["table", abi] != []
