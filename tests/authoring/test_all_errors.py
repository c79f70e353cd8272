"""One run reports every error, and nothing that only follows from another."""

import random
import re
from pathlib import Path

import pytest

from generator.projects import check, replace_text, run
from generator.test_error_fixtures import differences
from generator.test_mutations import mutate
from isocall.facts.database import load_facts
from isocall.project import Project
from isocall.source.specs import load_specs

TREATMENT = "doc: A call., returns: status, effects: [reads], tier: high, run: leader"

PROJECTS = {
    "many-in-one-call": {
        "a.yaml": """\
calls:
  read:
    doc: Read.
    args:
      fd: fdd  # error[unknown-type]: there is no type 'fdd'; did you mean 'fd'?
      other: fdd  # error[unknown-type]: there is no type 'fdd'; did you mean 'fd'?
      buf: {out: bytes, length: result}
      count: {capacty: buf}  # error[unknown-key]: unknown key 'capacty'; did you mean 'capacity'?
      first: {in: bytes}  # error[bad-argument]: 'bytes' needs a 'length'
      second: {in: iovec}  # error[bad-argument]: 'iovec' needs a 'length'
      flags: open-flags
    returns: sise  # error[unknown-type]: there is no type 'sise'; did you mean 'size'?
    efects: [reads]  # error[unknown-key]: unknown key 'efects'; did you mean 'effects'?
    tier: hihg  # error[bad-value]: ...; did you mean 'high'?
    run: leader
    cases:
      - {when: {fd: {is: private}}, tier: none, run: local, why: A reason.}
      - when:
          flags: {any: O_CRAET}  # error[unknown-constant]: ...; did you mean 'O_CREAT'?
          flag: {is: 0}  # error[unknown-argument]: ...; did you mean 'flags'?
        why: A reason.
    forms:
      raedv: {}  # error[unknown-syscall]: no ABI has a syscall 'raedv'; did you mean 'readv'?
      pread64: {abis: [i368]}  # error[unknown-abi]: ...; did you mean 'i386'?
      preadv: {args: [fd, other, buf, count, flags], as: {fd: long}}
"""
    },
    "treatment-beside-a-wrong-type": {
        "a.yaml": """\
calls:
  munmap:  # error[code-execution]: ...
    {doc: A call., returns: status, effects: [executes-code], tier: moderate, run: all,
     args: {at: adress}}  # error[unknown-type]: ...; did you mean 'address'?
"""
    },
    "users-of-broken-types": {
        "a.yaml": f"""\
flags:
  modes:
    names:
      - O_CRAET  # error[unknown-constant]: no ABI defines 'O_CRAET'; did you mean 'O_CREAT'?
      - O_TRUNK  # error[unknown-constant]: no ABI defines 'O_TRUNK'; did you mean 'O_TRUNC'?
      - FALLOC_FL_KEEP_SIZE  # error[unknown-constant]: ...; add linux/falloc.h to 'headers'
structs:
  holder:
    native: pair
    fields:
      first: modes
      second: i33  # error[unknown-type]: there is no type 'i33'...
  two-slips:
    native: pair  # error[unknown-field]: ...no field 'frist'; did you mean 'first'?
    # ^ error[unknown-field]: ...no field 'secnod'; did you mean 'second'?
    fields: {{frist: i32, secnod: i32}}
  lock:
    native: flokc64  # error[unknown-struct]: no ABI defines struct flokc64; did you mean 'flock64'?
    fields: {{l_pid: pid}}
calls:
  read:
    <<: {{{TREATMENT}}}
    args: {{mode: modes, both: {{in: holder}}, lock: {{in: lock}}}}
    cases: [{{when: {{mode: {{any: O_CREAT}}}}, why: A reason.}}]
    returns: sise  # error[unknown-type]: ...
""",
        "policies/a.yaml": """\
rules:
  - {calls: [read], tier: high}
  - calls:
      - opnat  # error[unknown-call]: there is no call 'opnat'; did you mean 'openat'?
      - mprotec  # error[unknown-call]: there is no call 'mprotec'; did you mean 'mprotect'?
    tier: high
  - {tier: hihg}  # error[bad-value]: ...
""",
    },
    "file-that-does-not-parse": {
        "a.yaml": """\
headers: [linux/falloc.h]
flags:
  space-flags: {names: [FALLOC_FL_KEEP_SIZE]}
\tcalls: {}  # error[syntax]: a tab indents this line; use spaces
""",
        "b.yaml": f"""\
flags:
  more-flags: {{names: [FALLOC_FL_PUNCH_HOLE]}}
calls:
  read:
    <<: {{{TREATMENT}}}
    args: {{flags: space-flags, fd: fdd}}  # error[unknown-type]: there is no type 'fdd'...
""",
        "c.yaml": """\
version: 1
version: 1  # error[duplicate-key]: 'version' is already set on line 1
calls:
  read: {}
  read: {}  # error[duplicate-key]: 'read' is already set on line 4
""",
    },
    "misspelt-section-and-header": {
        "a.yaml": f"""\
headers: [linux/faloc.h]  # error[unknown-header]: ...; did you mean 'linux/falloc.h'?
flags:
  space-flags: {{names: [FALLOC_FL_KEEP_SIZE]}}
enum:  # error[unknown-key]: unknown key 'enum'; did you mean 'enums'?
  whence: {{names: [SEEK_SET]}}
calls:
  read: {{{TREATMENT}, args: {{whence: whence, flags: space-flags}}}}
"""
    },
}


@pytest.mark.parametrize("name", PROJECTS)
def test_exactly_these_findings(generated, name):
    (generated / "specs/policies").mkdir()
    for file, text in PROJECTS[name].items():
        (generated / "specs" / file).write_text(text)
    assert differences(generated) == ([], [])


def test_broken_set_that_the_engine_needs_is_not_also_missing(generated):
    replace_text(generated / "specs/base.yaml", "  signal:\n", "  signal:\n    typ: u32\n")
    assert [finding.rule for finding in check()] == ["unknown-key"]


def test_generate_reports_what_check_does(generated):
    (generated / "specs/a.yaml").write_text(PROJECTS["many-in-one-call"]["a.yaml"])
    assert run("generate") == run("check")


@pytest.fixture
def real_specs(project, monkeypatch):
    """The files that hold calls. The committed facts answer their mutations, without libclang."""
    facts = load_facts(Project(project), load_specs(Project(project)))
    for module in ("isocall.pipeline", "isocall.findings.search"):
        monkeypatch.setattr(f"{module}.load_facts", lambda *_, **__: facts)
    return [path for path in sorted(Path("specs").glob("*.yaml")) if "calls:" in path.read_text()]


@pytest.mark.slow
def test_each_slip_in_the_real_specs_is_one_finding(real_specs):
    rng, slips = random.Random(0), set()
    # A call without its selector has two faults, and `errno` is judged only with a valid `run`.
    word = re.compile(r"^ +(?:returns|tier|run|type|fd|flags|path|native): (?!command$)[\w-]+$")
    for path in real_specs:
        lines = path.read_text().splitlines()
        places = [index for index, line in enumerate(lines) if word.match(line)]
        for index in rng.sample(places, min(3, len(places))):
            lines[index] += "QQ"
            slips.add((str(path), index + 1))
        path.write_text("\n".join(lines) + "\n")
    assert sorted(finding[:2] for finding in check()) == sorted(slips)


@pytest.mark.slow
@pytest.mark.parametrize("seed", range(3))
def test_heavy_damage_gives_findings_and_no_traceback(real_specs, seed):
    rng = random.Random(seed)
    for path in real_specs:
        path.write_text(mutate(rng, mutate(rng, path.read_text())))
    assert len({finding.file for finding in check()}) > len(real_specs) / 2
