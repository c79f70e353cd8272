"""Some of the real calls as a project of their own, and edits to copies of it."""

import json
import shutil

import yaml

from generator.projects import SPECS, run

CALLS = (
    *("read", "write", "pwrite64", "lseek", "fsync", "fdatasync", "openat", "fcntl", "mprotect"),
    *("kill", "connect", "ftruncate", "symlinkat", "utimensat", "sendfile", "setxattrat"),
    *("madvise", "unlinkat", "userfaultfd", "io_uring_setup", "clock_nanosleep", "socket"),
    "exit",
)
COMMANDS = ("F_GETFL", "F_SETFL", "F_GETLK", "F_SETLK")
POLICIES = ("default", "comprehensive", "information-disclosure")
TYPES = ("enums", "flags", "structs")
DELETE = object()


def real_specs():
    """All the files as one, without anchors."""
    merged = {}
    for path in sorted(SPECS.glob("*.yaml")):
        for section, content in load(path).items():
            if isinstance(content, dict):
                merged.setdefault(section, {}).update(content)
            elif isinstance(content, list):
                merged.setdefault(section, []).extend(content)
    return json.loads(json.dumps(merged))


def write_excerpt(folder):
    specs = real_specs()
    specs["calls"] = {name: specs["calls"][name] for name in CALLS}
    for name in ("write", "pwrite64"):
        del specs["calls"][name]["proxy"]  # the tests give their buffers other types
    fcntl = specs["calls"]["fcntl"]
    fcntl["commands"] = {name: fcntl["commands"][name] for name in COMMANDS}
    # The tests edit these cases by their place and their conditions.
    openat, kill = specs["calls"]["openat"], specs["calls"]["kill"]
    openat["cases"] = [case for case in openat["cases"] if "benign" not in case]
    del specs["calls"]["clock_nanosleep"]["cases"]
    kill["cases"][0]["when"] = {"pid": {"is": [0, "negative"]}}
    types = {name: node for section in TYPES for name, node in specs[section].items()}
    used, pending = set(), {"errno", "signal", *_words(specs["calls"])} & types.keys()
    while pending:
        used |= pending
        pending = {word for name in pending for word in _words(types[name])} & types.keys() - used
    for section in TYPES:
        specs[section] = {name: node for name, node in specs[section].items() if name in used}
    # While every constant stays named, an edit does not have to wait for the headers to be read.
    constants = {word for word in _words(specs) if word.isupper() and word.isidentifier()}
    specs["services"]["close"] = ".".join(sorted(constants))

    shutil.copytree(SPECS, folder / "specs", ignore=shutil.ignore_patterns("*.yaml"))
    for name in POLICIES:
        shutil.copy(SPECS / "policies" / f"{name}.yaml", folder / "specs/policies")
    save(folder / "specs/all.yaml", specs)
    assert run("generate", cwd=folder) == (0, "", "")
    shutil.rmtree(folder / "generated")


def _words(node):
    if isinstance(node, dict):
        node = [*node, *node.values()]
    if isinstance(node, list):
        return {word for element in node for word in _words(element)}
    return set(str(node).split("."))


def load(path):
    return yaml.load(path.read_bytes(), yaml.CSafeLoader)


def save(path, content):
    path.write_text(yaml.dump(content, Dumper=yaml.CSafeDumper, sort_keys=False, width=100))


def edit(folder, edits):
    """Each path like `calls/read/tier` gets a value, DELETE, or a function of its old value."""
    specs = load(folder / "specs/all.yaml")
    for path, value in edits.items():
        *parents, key = (int(step) if step.isdigit() else step for step in path.split("/"))
        node = specs
        for parent in parents:
            node = node[parent]
        if value is DELETE:
            del node[key]
        else:
            node[key] = value(node[key]) if callable(value) else json.loads(json.dumps(value))
    save(folder / "specs/all.yaml", specs)


def write_policy(folder, *rules, name="specs/policies/own.yaml"):
    save(folder / name, {"rules": [{"why": "A reason.", **rule} for rule in rules]})


def changes(base, project, *options):
    """What `diff` reports, with an exit status that agrees."""
    result = run("diff", base, "--format=json", "--fail-on=weaker", *options, cwd=project)
    assert not result.stderr, result.stderr
    report = json.loads(result.stdout)
    assert result.status == bool(report["summary"]["weaker"])
    assert sum(report["summary"].values()) == len(report["changes"])
    return report["changes"]


def verdicts(found):
    return {change["verdict"] for change in found}


def line_of(change, folder):
    return (folder / change["file"]).read_text().splitlines()[change["line"] - 1].strip()
