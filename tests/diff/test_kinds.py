"""Each kind of weakening, and the way back from it."""

from typing import NamedTuple

import pytest

from .projects import DELETE, changes, edit, verdicts


class Kind(NamedTuple):
    edits: dict
    says: str
    back: str = "stronger"  # "weaker" where neither way is sure to compare more
    start: dict | None = None  # edits to both sides


def without(*names):
    return lambda old: [name for name in old if name not in names]


def plus(*names):
    return lambda old: [*old, *names]


def case(when, **keys):
    return {"when": when, "why": "A reason.", **keys}


LOCAL = {"tier": "none", "run": "local", "why": "A reason."}
DATA = "calls/write/args/buf"
LOCK = "structs/file-lock"
VALUE = "calls/setxattrat/args/arguments/fields/value"
MODE = "calls/openat/args/mode"
FOR_PIPES = {"calls/write/cases": [case({"fd": {"is": "pipe"}}, tier="moderate")]}

RULES = {
    "tier": Kind({"calls/write/tier": "moderate"}, "tier goes from 'high' to 'moderate'"),
    "tier of a case": Kind({"calls/openat/cases/0/tier": "moderate"}, "to 'moderate'"),
    "tier of a command": Kind({"calls/fcntl/commands/F_SETLK/tier": DELETE}, "to 'moderate'"),
    "effect": Kind({"calls/sendfile/effects": without("sends")}, "effects lose 'sends'"),
    "hook": Kind({"calls/kill/hook": DELETE}, "hook goes from 'signal' to 'none'"),
    "in-process": Kind(
        {"calls/write/in-process": True},
        "in-process goes from 'false' to 'true'",
        start={"calls/write/in-process": False},
    ),
    "refused call runs": Kind(
        {"calls/userfaultfd/run": "leader", "calls/userfaultfd/errno": DELETE}, "from 'refuse'"
    ),
    "bare refusal runs": Kind(
        {
            "calls/io_uring_setup/run": "leader",
            "calls/io_uring_setup/errno": DELETE,
            "calls/io_uring_setup/args": {"entries": "u32"},
        },
        "from 'refuse'",
    ),
    "refused case runs": Kind({"calls/kill/cases": DELETE}, "from 'refuse' to 'leader'"),
    "local": Kind({f"calls/lseek/{key}": value for key, value in LOCAL.items()}, "to 'local'"),
    "leader to all": Kind({"calls/clock_nanosleep/run": "all"}, "to 'all'", back="weaker"),
    "wider weak guard": Kind(
        {"calls/openat/cases/1/when/flags/only": plus("O_APPEND")}, "to 'local'"
    ),
    "wider weak enum": Kind(
        {"calls/madvise/cases/0/when/advice/is": plus("MADV_REMOVE")}, "from 'all' to 'local'"
    ),
    "narrower strong guard": Kind(
        {"calls/openat/cases/0/when/flags/any": without("O_TRUNC")}, "to 'moderate'"
    ),
    "narrower refusal": Kind({"calls/kill/cases/0/when/pid/is": 0}, "from 'refuse'"),
    "wider class": Kind(
        {"calls/write/cases/0/when/fd/is": ["pipe", "socket"]}, "to 'moderate'", start=FOR_PIPES
    ),
    "order of cases": Kind(
        {"calls/write/cases": lambda cases: cases[::-1]},
        "to 'moderate'",
        start={
            "calls/write/cases": [
                case({"fd": {"is": 1}}, tier="high"),
                case({"count": {"is": 1}}, tier="moderate"),
            ]
        },
    ),
}

ARGUMENTS = {
    "ignored": Kind(
        {"calls/pwrite64/args/offset": {"type": "offset", "ignored": "A reason."}},
        "'offset' is no longer compared",
    ),
    "ignored data": Kind({f"{DATA}/ignored": "A reason."}, "'buf' is no longer compared"),
    "dropped": Kind({"calls/pwrite64/args/offset": DELETE}, "'offset' is no longer an argument"),
    "new when": Kind({f"{DATA}/when": {"fd": {"not": 2}}}, "'buf' is left out of some calls"),
    "narrower when": Kind({f"{MODE}/when/flags/any": "O_CREAT"}, "'mode' is left out"),
    "output": Kind({DATA: {"out": "bytes", "length": "count"}}, "from an input to an output"),
    "address": Kind({DATA: "address"}, "from an input to an address"),
    "value to address": Kind({"calls/mprotect/args/length": "address"}, "to an address"),
    "capacity": Kind(
        {"calls/mprotect/args/length": {"capacity": "result"}}, "from a value to a capacity"
    ),
    "capacity not compared": Kind(
        {"calls/read/args/count/compared": DELETE},
        "less of 'count'",
        start={"calls/read/args/count/compared": True},
    ),
    "narrower": Kind({"calls/write/args/count": "u32"}, "'size' to 'u32', which is narrower"),
    "narrower pointee": Kind({"calls/sendfile/args/offset/inout": "i32"}, "which is narrower"),
    "sign": Kind({"calls/write/args/count": "long"}, "whose sign", back="weaker"),
    "wider under a test": Kind(
        {"calls/write/args/count": "size"},
        "may get around a condition",
        back="weaker",
        start={
            "calls/write/args/count": "u32",
            "calls/write/cases": [case({"count": {"is": 1}}, run="refuse", errno="EPERM")],
        },
    ),
    "string to value": Kind({"calls/symlinkat/args/target": "ulong"}, "a string to a value"),
    "path to value": Kind({"calls/unlinkat/args/path": "ulong"}, "a path to a value"),
    "path to string": Kind({"calls/unlinkat/args/path": "string"}, "a path to a string"),
    "descriptor to number": Kind({"calls/fsync/args/fd": "i32"}, "from 'fd' to 'i32'"),
    "flags to number": Kind(
        {"calls/fcntl/commands/F_SETFL/args/flags": "u32"}, "not translated", back="weaker"
    ),
    "bytes to text": Kind({f"{DATA}/in": "text"}, "from 'bytes' to 'text'"),
    "shorter": Kind({"calls/utimensat/args/times/length": 1}, "less of 'times'"),
    "fixed length": Kind({f"{DATA}/length": 16}, "'length: 16' instead of", back="weaker"),
    "new most": Kind({f"{DATA}/most": 4096}, "less of 'buf'"),
    "lower most": Kind({f"{VALUE}/most": 16}, "less of 'value'"),
    "per": Kind({f"{DATA}/per": 2}, "less of 'buf'"),
    "less": Kind({f"{DATA}/less": 1}, "less of 'buf'"),
    "after": Kind(
        {"calls/clock_nanosleep/args/remaining/after": DELETE}, "the 'after'", back="weaker"
    ),
    "result": Kind({"calls/socket/returns": "i32"}, "from 'new-fd' to 'i32'"),
    "order of arguments": Kind(
        {"calls/write/args": lambda args: dict(reversed(args.items()))},
        "read from another place",
        back="weaker",
    ),
}

TYPES = {
    "flag": Kind({"flags/open-flags/ignored/O_APPEND": "A reason."}, "the flag 'O_APPEND'"),
    "translation": Kind(
        {"flags/open-flags/names": without("O_NOFOLLOW")}, "no longer translates", back="neutral"
    ),
    "narrower flags": Kind({"flags/unlink-flags/type": "u16"}, "which is narrower"),
    "field ignored": Kind(
        {f"{LOCK}/fields/l_len": {"type": "offset", "ignored": "A reason."}},
        "the field 'l_len' of 'file-lock' is no longer compared",
    ),
    "field unused": Kind(
        {f"{LOCK}/fields/l_len": DELETE, f"{LOCK}/unused": {"l_len": "A reason."}},
        "the field 'l_len' of 'file-lock' is no longer compared",
    ),
    "field when": Kind(
        {f"{LOCK}/fields/l_len": {"type": "offset", "when": {"l_start": {"not": 0}}}},
        "'l_len' of 'file-lock' is left out",
    ),
    "field narrower": Kind({f"{LOCK}/fields/l_len": "i32"}, "which is narrower"),
    "field lacking": Kind(
        {f"{LOCK}/forms/flock64": {"lacks": ["l_pid"]}},
        "less of the field",
        start={f"{LOCK}/unused": {"l_pid": "A reason."}},
    ),
    "field to text": Kind({"structs/unix-address/fields/sun_path": "text"}, "'sun_path'"),
    "variant runs": Kind(
        {"structs/connect-address/variants/sa_family/AF_INET": "ipv4-address"},
        "the variant 'AF_INET' of 'connect-address' had no spec",
        start={"structs/connect-address/variants/sa_family/AF_INET": DELETE},
    ),
}

FORMS = {
    "call runs": Kind(
        {
            "calls/syncfs": {
                "doc": "A call.",
                "args": {"fd": "fd"},
                "returns": "status",
                "effects": ["changes-files"],
                "tier": "high",
                "run": "leader",
            }
        },
        "the call had no spec, and now runs",
    ),
    "form runs": Kind({"calls/fsync/forms": {"syncfs": {}}}, "the form 'syncfs' had no spec"),
    "command runs": Kind(
        {"calls/fcntl/commands/F_GETFL": {"doc": "A command."}},
        "the call had no spec, and now runs",
        start={"calls/fcntl/commands/F_GETFL": DELETE},
    ),
    "narrower as": Kind({"calls/ftruncate/forms/ftruncate/as/length": "i16"}, "less of 'length'"),
    "narrower pointee as": Kind(
        {"calls/sendfile/forms/sendfile/as/offset": "i16"}, "less of 'offset'"
    ),
    "older struct": Kind(
        {
            "calls/clock_nanosleep/forms/clock_nanosleep_time64": {
                "as": {"duration": "__kernel_old_timespec"}
            }
        },
        "less of the field 'tv_sec'",
        back="weaker",
    ),
    "unused": Kind(
        {
            "calls/unlinkat/forms/unlinkat": {
                "args": ["dirfd", "path", "junk"],
                "implies": {"flags": 0},
                "unused": {"junk": "A reason."},
            }
        },
        "less of 'flags' in 'unlinkat'",
    ),
    "implied": Kind(
        {"calls/openat/forms/creat/implies/flags": "O_RDONLY"}, "another value", back="weaker"
    ),
    "scale": Kind(
        {"calls/ftruncate/forms/ftruncate/scale": {"length": 2}}, "another unit", back="weaker"
    ),
    "moved to weaker rules": Kind(
        {"calls/fdatasync": DELETE, "calls/fsync/forms": {"fdatasync": {}}},
        "'fdatasync' moves here from 'fdatasync': tier goes from 'high' to 'moderate'",
        start={"calls/fsync/tier": "moderate"},
    ),
    "moved to fewer arguments": Kind(
        {"calls/pwrite64": DELETE, "calls/write/forms": {"pwrite64": {}}},
        "'offset' is no longer an argument",
    ),
    "merged": Kind(
        {"calls/fdatasync": DELETE, "calls/fsync/forms": {"fdatasync": {}}},
        "it now matches syscalls that it was told apart from",
        back="neutral",
    ),
}

GROUP = {"paths": ["/opt/**"], "from": "root", "why": "A reason."}
SURROUNDINGS = {
    "private pattern": Kind({"private-files/0/paths": plus("/etc/shadow")}, "more paths"),
    "private opens": Kind(
        {"private-files/0/opens": True}, "are opened", start={"private-files/0/opens": False}
    ),
    "private with": Kind(
        {"private-files/0/with": "i386"},
        "in other runs",
        "weaker",
        {"private-files/0/with": "x86_64"},
    ),
    "private order": Kind(
        {"private-files": lambda groups: groups[::-1]},
        "decides paths that an earlier one did",
        back="",
        start={"private-files": [{**GROUP, "paths": ["/opt/a*"], "opens": False}, GROUP]},
    ),
    "foreign numbers": Kind({"abis/x86_64/foreign-numbers": DELETE}, "'foreign-numbers'"),
    "service": Kind({"services/kill": "A reason."}, "may now make 'kill'", back="neutral"),
}

KINDS = RULES | ARGUMENTS | TYPES | FORMS | SURROUNDINGS


@pytest.mark.slow
@pytest.mark.parametrize("kind", KINDS.values(), ids=KINDS)
def test_weakening_and_the_way_back(old, new, kind):
    for folder in (old, new):
        edit(folder, kind.start or {})
    edit(new, kind.edits)

    weaker = [c["message"] for c in changes(old, new) if c["verdict"] == "weaker"]
    assert any(kind.says in message for message in weaker), weaker
    back = changes(new, old)
    gravest = next((v for v in ("weaker", "stronger", "neutral") if v in verdicts(back)), "")
    assert gravest == kind.back, back
