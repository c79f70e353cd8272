"""The audit's commands, run in this process."""

import json
from pathlib import Path

import yaml

from generator.projects import run

# Text that would act in some format, if it were not kept as text.
HOSTILE = (
    "=1+1 | `code` <img src=x onerror=alert(1)> </script> *a* _b_ [c](d) [bold]e[/bold] :smile: "
    '&amp; "f", \\| ~~g~~\n# h\r\x1b[31m\x9b\u202e größe'
)
SHOWN = HOSTILE.partition("\n")[0] + " # h \\x1b[31m\\x9b\\u202e größe"


def output(*words):
    result = run(*words)
    assert (result.status, result.stderr) == (0, "")
    return result.stdout


def report(*policies):
    flags = [f"--policy={policy}" for policy in policies]
    return json.loads(output("audit", "--format=json", *flags))


def entries(*policies):
    """Calls and commands by name."""
    calls = report(*policies)["calls"]
    return {entry["name"]: entry for call in calls for entry in (call, *call["commands"])}


def write_policy(*rules, name="mine.yaml"):
    Path(name).write_text(yaml.safe_dump({"rules": list(rules)}, sort_keys=False))
    return name


def line_at(source):
    file, _, number = source.rpartition(":")
    return Path(file).read_text().splitlines()[int(number) - 1].strip()
