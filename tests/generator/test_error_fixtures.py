"""Each file or folder in errors/ joins the base project and must give exactly its findings.

A comment `# error[rule]: message` stands on the offending line, or below it after a `^`.
In the message, `...` stands for any text.
"""

import re
import shutil

import pytest

from isocall.project import SOURCE

from .projects import HERE, Finding, check

FIXTURES = sorted((HERE / "errors").iterdir())
_EXPECTATION = re.compile(r"# (\^ )?error\[([a-z-]+)\]: (.+)")


def expectations(project):
    for path in sorted((project / "specs").rglob("*.yaml")):
        subject = 0
        for number, line in enumerate(path.read_text().splitlines(), start=1):
            match = _EXPECTATION.search(line)
            if not (match and match[1]):
                subject = number
            if match:
                yield Finding(path.relative_to(project).as_posix(), subject, match[2], match[3])


def differences(project):
    """The expected findings that are missing, and the findings that nothing expects."""
    missing, unexpected = [], check()
    for expected in expectations(project):
        pattern = ".*".join(map(re.escape, expected.message.split("...")))
        for found in unexpected:
            if found[:3] == expected[:3] and re.fullmatch(pattern, found.message):
                unexpected.remove(found)
                break
        else:
            missing.append(expected)
    return missing, unexpected


@pytest.mark.parametrize("fixture", FIXTURES, ids=lambda path: path.stem)
def test_fixture_gives_exactly_its_findings(base, fixture):
    if fixture.is_dir():
        shutil.copytree(fixture, base / "specs", dirs_exist_ok=True)
    else:
        shutil.copy(fixture, base / "specs" / f"wrong-{fixture.name}")
    assert list(expectations(base))
    assert differences(base) == ([], [])


def test_base_project_has_no_findings(generated):
    assert check() == []


def test_harness_notices_missing_and_unexpected_findings(base):
    (base / "specs/a.yaml").write_text("version: 1  # error[version]: ...\ncolour: red\n")
    missing, unexpected = differences(base)
    assert [finding[:3] for finding in missing] == [("specs/a.yaml", 1, "version")]
    assert [finding[:3] for finding in unexpected] == [("specs/a.yaml", 2, "unknown-key")]


def raised_rules():
    raises = re.compile(r'(?:\.error\(|SpecError\([^"]*?,)\s*"([a-z-]+)",')
    return {rule for path in SOURCE.rglob("*.py") for rule in raises.findall(path.read_text())}


def test_every_rule_has_a_fixture():
    texts = [path.read_text() for path in (HERE / "errors").rglob("*.yaml")]
    covered = {rule for text in texts for _, rule, _ in _EXPECTATION.findall(text)}
    # A file that cannot be read cannot hold a comment either; test_reading.py covers these,
    # and the tests of `generate` and `fmt` those two commands' own.
    assert raised_rules() - covered == {"drift", "encoding", "format", "unreadable"}
