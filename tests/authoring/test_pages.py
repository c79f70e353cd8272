"""The pages on writing specs are true."""

import re

import pytest

from generator.test_error_fixtures import raised_rules
from howto import follow
from toolchain import REPOSITORY


@pytest.mark.slow
def test_add_a_syscall(plain_isocall):
    follow("docs/add-a-syscall.md", {**plain_isocall.environment, "CFLAGS": "-O0"})


def test_every_rule_is_listed_with_its_purpose():
    page = (REPOSITORY / "docs/findings.md").read_text().partition("## Rules")[2]
    assert re.findall(r"^\| `([a-z-]+)` \| .+\. \|$", page, re.M) == sorted(raised_rules())
