"""Has gcc confirm constants and layouts with static assertions. Nothing is linked or run."""

import os
import re
import subprocess
from dataclasses import dataclass

from cross import compiler
from isocall.facts.database import NativeStruct

_ERROR = re.compile(r"^(.+?):(\d+):\d+: (?:fatal )?error: (.*)", re.MULTILINE)
_CLAIMS = "claims"


@dataclass(frozen=True)
class Verdict:
    confirmed: list[str]
    lacking: list[str]  # names that the headers do not have
    refuted: list[tuple[str, str]]  # a name, and what is wrong with it

    def report(self, subject: str) -> str:
        lacking = f"{len(self.lacking)} not in the headers: {', '.join(self.lacking)}"
        return f"{subject}: {len(self.confirmed)} names confirmed, {lacking}"


def verify(
    abi: str,
    headers: list[str],
    flags: list[str],
    constants: dict[str, int],
    structs: dict[str, NativeStruct],
) -> Verdict:
    claims = {name: f"(long long)({name}) == {value}LL" for name, value in constants.items()}
    for tag, struct in structs.items():
        claims |= _layout_claims(tag, struct)
    errors = _compile(abi, headers, flags, claims)

    failed = {name for name, error in errors.items() if error.startswith("static assertion failed")}
    # C has no offsetof for a bit-field; its neighbours and the struct's size pin it down.
    lacking = {name for name in errors.keys() - failed if "bit-field" not in errors[name]}
    # A struct that lacks a field has grown since, so only the fields that it has can agree.
    grown = {f"struct {name.partition('.')[0]}" for name in lacking if "." in name}
    return Verdict(
        confirmed=[name for name in claims if name not in errors],
        lacking=sorted(lacking),
        refuted=[(name, f"on {abi}, gcc denies {claims[name]}") for name in sorted(failed - grown)],
    )


def _layout_claims(tag: str, struct: NativeStruct) -> dict[str, str]:
    claims = {}
    # The size of a struct that ends in an array of any length means nothing.
    if all(extent.size for extent in struct.fields.values()):
        claims[f"struct {tag}"] = f"sizeof(struct {tag}) == {struct.size}"
    for name, (offset, size) in struct.fields.items():
        claim = f"__builtin_offsetof(struct {tag}, {name}) == {offset}"
        width = f" && sizeof(((struct {tag} *)0)->{name}) == {size}" if size else ""
        claims[f"{tag}.{name}"] = claim + width
    return claims


def _compile(abi: str, headers: list[str], flags: list[str], claims: dict[str, str]) -> dict:
    """The first error of each claim that has one."""
    lines = [f"#if __has_include(<{name}>)\n#include <{name}>\n#endif" for name in headers]
    lines += [f'#line 1 "{_CLAIMS}"', *(f'_Static_assert({c}, "");' for c in claims.values())]
    command = [compiler(abi), "-fsyntax-only", "-w", "-ftrack-macro-expansion=0", *flags]
    result = subprocess.run(
        [*command, "-xc", "-"],
        input="\n".join(lines),
        capture_output=True,
        text=True,
        env={**os.environ, "LC_ALL": "C"},
    )
    names, errors = list(claims), {}
    for file, line, message in _ERROR.findall(result.stderr):
        assert file == _CLAIMS, f"the headers do not compile for {abi}: {file}:{line}: {message}"
        errors.setdefault(names[int(line) - 1], message)
    assert result.returncode == bool(errors), result.stderr
    return errors
