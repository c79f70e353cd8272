"""Suggestions that need all the kernel's headers, and not just the names in abi-db/."""

import re
from functools import cache

from isocall.diagnostics import Diagnostic, suggest
from isocall.findings.headers import HeaderIndex
from isocall.project import Project
from isocall.source.specs import Specs

_MAX_HINTS = 100  # each compares a name with thousands
# Among so many, some name is always somewhat alike, and headers share their start and end.
_CUTOFF, _HEADER_CUTOFF = 0.8, 0.87
_UNKNOWN = {
    "unknown-constant": re.compile(r"no ABI defines '(\w+)'|\w+ has no constant '(\w+)'"),
    "unknown-struct": re.compile(r"no ABI defines struct (\w+)"),
    "unknown-header": re.compile(r"no ABI has the header '(.+)'"),
}


def with_hints(findings: list[Diagnostic], project: Project, specs: Specs) -> list[Diagnostic]:
    if not any(finding.rule in _UNKNOWN for finding in findings):
        return findings
    index = HeaderIndex(project.specs, [abi["include"].text for _, abi in specs.entries("abis")])
    listed = {header.text for header in specs.elements("headers")}
    lacks_header = any(finding.rule == "unknown-header" for finding in findings)

    @cache
    def known(rule: str) -> dict[str, str]:
        if rule == "unknown-header":
            return {header: header for header, _ in index.paths}
        return index.definitions(rule.removeprefix("unknown-"))

    @cache
    def hint(name: str, rule: str) -> str:
        if header := known(rule).get(name):
            return "" if header in listed else f"; add {header} to 'headers'"
        if hint.cache_info().currsize >= _MAX_HINTS:
            return ""
        alike = (other for other in known(rule) if abs(len(other) - len(name)) <= 3)
        return suggest(name, alike, _HEADER_CUTOFF if rule == "unknown-header" else _CUTOFF)

    hinted = []
    for finding in findings:
        pattern = _UNKNOWN.get(finding.rule)
        if match := pattern and pattern.match(finding.message):
            name = match[match.lastindex or 0]
            if lacks_header and finding.rule != "unknown-header" and name in known(finding.rule):
                continue  # the header with the wrong name may be the one that defines it
            if ending := hint(name, finding.rule):
                finding = finding._replace(message=match[0] + ending)
        hinted.append(finding)
    return hinted
