"""The marks that a draft leaves wherever a person must decide."""

import re
from collections.abc import Iterator

from isocall.diagnostics import SpecError
from isocall.source.node import Node

TODO = "TODO"

_MARK = re.compile(rf"{TODO}\b")
_BY_KEY = {
    "doc": "what it does, in one sentence",
    "returns": "the type of a successful result, such as status, size or new-fd",
    "effects": "what the call can do, such as reads, sends or changes-files",
    "tier": "how it is compared: high, moderate or none",
    "run": "who runs it: leader, all, local or refuse",
    "length": "how many elements it points to: a number, an argument or result",
    "size": "which argument gives its size in bytes",
    **dict.fromkeys(("in", "out", "inout", TODO), "the type of what it points to"),
}
_BY_SECTION = {
    "args": "what the argument '{}' is: a type, or a mapping with in, out or inout",
    "as": "which native type or struct '{}' has in this form",
    "forms": "how '{}' differs from the call; write {{}} if it does not, or delete it",
}


def find_undecided(node: Node, key: str = "", section: str = "") -> Iterator[SpecError]:
    if node.is_mapping:
        for name, value in node.pairs():
            if name.text == TODO:
                question = "whether the kernel reads or writes it: in, out or inout"
                yield name.error("undecided", f"decide {question}")
            yield from find_undecided(value, name.text, key)
    elif isinstance(node.value, list):
        for element in node.value:
            yield from find_undecided(element, key, section)
    elif _MARK.match(node.text):
        question = _BY_SECTION.get(section) or _BY_KEY.get(key, "the value of '{}'")
        yield node.error("undecided", f"decide {question.format(key)}")
