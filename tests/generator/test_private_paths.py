"""backends/core/paths.c, against literal cases and against Python."""

import posixpath
import re
from itertools import product

import pytest

from .native import ask, build, default_table

pytestmark = pytest.mark.slow


@pytest.fixture(scope="module")
def answers():
    program, table = build("judge_paths"), default_table()

    def answers(function, cases):
        triples = [
            (function, *case) if isinstance(case, tuple) else (function, case, "") for case in cases
        ]
        records = [f"{text}\0".encode() for triple in triples for text in triple]
        return dict(zip(cases, ask(program, [table, *records]), strict=True))

    return answers


def strings(pieces, longest):
    return ["".join(chosen) for n in range(longest + 1) for chosen in product(pieces, repeat=n)]


LITERAL = {
    "normalize": {
        "/": "/",
        "//lib///a/": "/lib/a",
        "/lib/./a/../b": "/lib/b",
        "/../../etc": "/etc",
        "/lib/..": "/",
        "/.../..a/.b": "/.../..a/.b",
    },
    "matches": {
        ("/lib/*.so", "/lib/a.so"): "yes",
        ("/lib/*.so", "/lib/sub/a.so"): "no",
        ("/lib/*.so", "/lib/a.so.6"): "no",
        ("/lib/**.so", "/lib/sub/a.so"): "yes",
        ("/lib/**", "/lib"): "no",
        ("/lib/?", "/lib/a"): "no",
        ("/" + "**a" * 40 + "b", "/" + "a" * 4000): "no",
    },
    "strip": {
        ("/root/lib/a", "/root"): "/lib/a",
        ("/rooted/lib", "/root"): "/rooted/lib",
        ("/ro", "/root"): "/ro",
        ("/lib", ""): "/lib",
    },
    "equal": {("/a", "/a"): "yes", ("/a", "/ab"): "no", ("/ab", "/a"): "no"},
    "find": {
        "/etc/ld.so.cache": "root",
        "/usr/lib/i386-linux-gnu/libc.so.6": "root",
        "/lib64/ld-linux-x86-64.so.2": "root",
        "/usr/lib/locale/C.utf8/LC_CTYPE": "machine",
        "/etc/passwd": "shared",
        "/usr/lib/os-release": "shared",
        "/home/user/lib/libc.so.6": "shared",
    },
}


@pytest.mark.parametrize("function", LITERAL)
def test_literal_cases(answers, function):
    assert answers(function, LITERAL[function]) == LITERAL[function]


def test_normalizing_agrees_with_python(answers):
    paths = ["/" + rest for rest in strings("a./", 8)]
    expected = {path: posixpath.normpath("/" + path.lstrip("/")) for path in paths}
    assert answers("normalize", paths) == expected


def test_matching_agrees_with_regular_expressions(answers):
    expected = {}
    paths = strings("ab/", 4)
    for pattern in strings(["a", "/", "*", "**"], 5):
        regex = re.compile(re.sub(r"\*+", lambda m: "[^/]*" if m[0] == "*" else ".*", pattern))
        expected |= {(pattern, path): "yes" if regex.fullmatch(path) else "no" for path in paths}
    found = answers("matches", expected)
    assert [case for case in expected if found[case] != expected[case]] == []
