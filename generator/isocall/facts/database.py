"""abi-db/: one JSON file per ABI, extracted again whenever it no longer answers the specs."""

import hashlib
import json
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NamedTuple

from isocall.errors import IsocallError
from isocall.project import Project
from isocall.source.node import Node
from isocall.source.specs import Specs
from isocall.zig import zig_release

FORMAT_VERSION = 1

# Names that the runtime and the seccomp filters use, whatever the specs mention.
RUNTIME_CONSTANTS = ("PATH_MAX", "SIG_DFL", "SIG_IGN", "UIO_MAXIOV")
FILTER_CONSTANTS = (
    *("BPF_ABS", "BPF_ALU", "BPF_AND", "BPF_JEQ", "BPF_JMP", "BPF_K", "BPF_LD"),
    *("BPF_RET", "BPF_W", "SECCOMP_RET_ALLOW", "SECCOMP_RET_TRACE"),
)
FILTER_INPUT = "seccomp_data"


class Extent(NamedTuple):
    offset: int
    size: int


class NativeStruct(NamedTuple):
    size: int
    fields: dict[str, Extent]


@dataclass(frozen=True)
class Query:
    """What the specs want to know about one ABI."""

    target: str
    include: str
    syscall_prefixes: list[str]
    headers: list[str]
    own_headers: dict[str, str]
    constants: list[str]
    structs: list[str]


class Facts:
    def __init__(self, data: dict[str, Any]) -> None:
        self._data = data
        self.linux: str = data["linux"]
        self.word_size: int = data["word-size"]
        self.big_endian: bool = data["byte-order"] == "big"
        self.headers: list[str] = data["headers"]
        self.syscalls: dict[str, int] = data["syscalls"]
        self.constants: dict[str, int] = data["constants"]
        self.structs = {
            tag: NativeStruct(
                struct["size"], {name: Extent(**at) for name, at in struct["fields"].items()}
            )
            for tag, struct in data["structs"].items()
        }

    def to_json(self) -> str:
        """One line a name, so that a change reads well in a diff."""
        return _dump(self._data, "") + "\n"


def load_facts(project: Project, specs: Specs, *, extract: bool = False) -> dict[str, Facts]:
    """Each ABI's facts: the stored ones if they are current, unless `extract`. Writes nothing."""
    shared = {
        "headers": sorted({header.text for header in specs.elements("headers")}),
        "own_headers": {
            path.relative_to(project.specs).as_posix(): path.read_text("utf-8", "replace")
            for path in sorted(project.specs.rglob("[!.]*.h"))
        },
        "constants": sorted({*specs.constant_names(), *RUNTIME_CONSTANTS, *FILTER_CONSTANTS}),
        "structs": sorted({*specs.struct_tags(), FILTER_INPUT}),
    }
    facts = {}
    for name, abi in specs.entries("abis"):
        query = _query(abi, shared)
        data = _read(project.abi_db / f"{name.text}.json")
        if extract or data.get("digest") != _digest(query, data):
            from isocall.facts.extract import extract_facts  # libclang is slow to load

            data = {"version": FORMAT_VERSION, "digest": "", **extract_facts(query, abi)}
            data["digest"] = _digest(query, data)
        facts[name.text] = Facts(data)
    return facts


def _query(abi: Node, shared: dict[str, Any]) -> Query:
    prefixes = [prefix.text for prefix in abi.elements("syscall-prefixes")] or ["__NR_"]
    return Query(abi["target"].text, abi["include"].text, prefixes, **shared)


def _read(path: Path) -> dict[str, Any]:
    try:
        data = json.loads(path.read_bytes())
    except (FileNotFoundError, ValueError, RecursionError):
        return {}
    if not isinstance(data, dict) or not isinstance(data.get("version"), int):
        return {}
    if data["version"] != FORMAT_VERSION:
        raise IsocallError(
            f"{path} has format version {data['version']}; this isocall reads {FORMAT_VERSION}"
        )
    return data


def _digest(query: Query, data: dict[str, Any]) -> str:
    """Covers the question and the answer, so an edit to either forces an extraction."""
    covered = [zig_release(), vars(query), {**data, "digest": ""}]
    return hashlib.sha256(json.dumps(covered, sort_keys=True).encode()).hexdigest()


def _dump(value: Any, indent: str) -> str:
    if type(value) is int:  # as most are, and json.dumps is slow to start
        return str(value)
    if not isinstance(value, dict) or not value or isinstance(value.get("offset"), int):
        return json.dumps(value)
    inner = indent + "  "
    rows = [f"{inner}{json.dumps(key)}: {_dump(item, inner)}" for key, item in value.items()]
    return "{\n" + ",\n".join(rows) + f"\n{indent}}}"
