"""Which words of a syscall carry which of a form's arguments."""

from collections.abc import Callable

from isocall.model.abis import Abi
from isocall.source.node import Node

MAX_WORDS = 6
BLOCK = ""  # stands for the word that points to more words


class Words:
    """Indices from MAX_WORDS on are in the block of words that one of the others points to."""

    def __init__(self, key: Node, abi: Abi, size_of: Callable[[Node, str], int]) -> None:
        """`size_of` gives an argument's native bytes, or raises if there is no such argument."""
        self._key = key
        self._abi = abi
        self._size_of = size_of
        self._places: dict[str, dict[str, int]] = {}
        self.count = 0
        self.more = 0  # in the block

    def assign(self, names: list[Node], first: int, *, in_registers: bool) -> None:
        self.count = self._assign(names, first, in_registers=in_registers)
        for count in (self.count, self.more):
            if count > MAX_WORDS:
                message = f"'{self._key.text}' needs {count} words on {self._abi.name}"
                raise self._key.error("bad-form", f"{message}, but a syscall has {MAX_WORDS}")

    def _assign(self, names: list[Node], word: int, *, in_registers: bool) -> int:
        abi = self._abi
        for entry in names:
            if isinstance(entry.value, list):
                if self._places.setdefault(BLOCK, {"": word}) != {"": word}:
                    raise entry.error("bad-form", "only one argument can point to more arguments")
                self.more = self._assign(entry.value, MAX_WORDS, in_registers=False) - MAX_WORDS
                word += 1
                continue
            name, _, half = entry.text.partition(".")
            size = self._size_of(entry, name)
            halves = [half]
            if half and (half not in ("low", "high") or size != 8):
                message = "only a 64-bit argument has a '.low' and a '.high' half"
                raise entry.error("bad-form", message)
            if not half and size > abi.word:
                word += word % 2 if abi.even_register_pairs and in_registers else 0
                halves = ["high", "low"] if abi.facts.big_endian else ["low", "high"]
            for part in halves:
                if self._places.setdefault(name, {}).setdefault(part, word) != word:
                    raise entry.error("bad-form", f"'{entry.text}' is listed twice")
                word += 1
        return word

    def by_name(self) -> dict[str, tuple[int, ...]]:
        """One word, or those of the low and the high half."""
        words: dict[str, tuple[int, ...]] = {}
        for name, parts in self._places.items():
            if len(parts) == 1 and "" in parts:
                words[name] = (parts[""],)
            elif parts.keys() == {"low", "high"}:
                # Where a word has 64 bits, the low slot holds it all and the other is ignored.
                words[name] = (parts["low"], parts["high"])[: 8 // self._abi.word]
            else:
                raise self._key.error("bad-form", f"list '{name}' whole, or both of its halves")
        return words
