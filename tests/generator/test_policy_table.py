"""backends/core/policy.c takes no table on trust. The layout here is that of docs/formats.md."""

import random
import struct

import pytest

from .native import ask, build, default_table

pytestmark = pytest.mark.slow

VERSION, DIGEST, COUNTS, HEADER_SIZE = 8, 12, 44, 72
ROW_SIZES = {
    "operations": 8,
    "rules": 22,
    "tests": 19,
    "benign": 128,
    "paths": 128,
    "filters": 8,
    "instructions": 8,
}

NOT_A_TABLE = "it is not a policy table"
TRUNCATED = "it is truncated"
DAMAGED = "it is damaged"


@pytest.fixture(scope="module")
def table():
    return default_table()


def load(*tables):
    return ask(build("load_tables"), tables)


def sections(table):
    """The offsets that each section takes."""
    found, start = {}, HEADER_SIZE
    for name, count in zip(ROW_SIZES, struct.unpack_from("<7I", table, COUNTS), strict=True):
        found[name] = range(start, start + count * ROW_SIZES[name])
        start = found[name].stop
    return found


def patched(table, offset, data):
    assert table[offset : offset + len(data)] != data
    return table[:offset] + data + table[offset + len(data) :]


def test_intact_table_is_accepted(table):
    assert sections(table)["instructions"].stop == len(table)
    assert load(table) == ["accepted"]


def test_header_says_what_is_wrong(table):
    assert load(
        patched(table, 0, b"\x7fELF"),
        patched(table, VERSION, bytes([table[VERSION] + 1])),
        patched(table, DIGEST + 31, bytes([table[DIGEST + 31] ^ 1])),
        table + b"\0",
    ) == [
        NOT_A_TABLE,
        "it has another format version",
        "it was compiled from other specs than this monitor",
        DAMAGED,
    ]


def test_truncated_table(table):
    assert load(*(table[:size] for size in range(HEADER_SIZE))) == [NOT_A_TABLE] * HEADER_SIZE
    sizes = [size for section in sections(table).values() for size in (section[0], section[-1])]
    assert load(*(table[:size] for size in sizes)) == [TRUNCATED] * len(sizes)


def test_counts_cannot_overflow(table):
    tables = [patched(table, COUNTS + 4 * index, b"\xff" * 4) for index in range(len(ROW_SIZES))]
    assert load(*tables) == [TRUNCATED] * len(tables)


# In the first row of a section. The first rule refuses unknown calls.
BAD_ROWS = {
    "no rule": ("operations", 4, b"\0"),
    "rules beyond the table": ("operations", 0, b"\xff" * 4),
    "last rule has a test": ("rules", 4, b"\1"),
    "tests beyond the table": ("rules", 0, b"\xff" * 4),
    "benign differences beyond the table": ("rules", 12, b"\xff" * 4),
    "refusal without errno": ("rules", 16, b"\0\0"),
    "unknown tier": ("rules", 18, b"\3"),
    "unknown run": ("rules", 19, b"\xff"),
    "unknown hook": ("rules", 20, b"\xff"),
    "unknown argument": ("tests", 0, b"\xff"),
    "unterminated pattern": ("paths", 127, b"x"),
    "filter beyond the table": ("filters", 4, b"\xff" * 4),
}


@pytest.mark.parametrize("case", BAD_ROWS)
def test_bad_row(table, case):
    section, offset, data = BAD_ROWS[case]
    assert load(patched(table, sections(table)[section].start + offset, data)) == [DAMAGED]


def test_random_damage_is_refused_or_safe_to_use(table):
    rng = random.Random(1)
    places = [range(COUNTS, HEADER_SIZE), *sections(table).values()]
    tables = [bytearray(table) for _ in range(1000)]
    for damaged in tables:
        for _ in range(rng.randint(1, 3)):
            damaged[rng.choice(rng.choice(places))] ^= rng.choice([1, 0x80, rng.randint(1, 255)])
    assert set(load(*tables)) == {"accepted", TRUNCATED, DAMAGED}
