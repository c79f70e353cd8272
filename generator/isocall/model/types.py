"""The namespace of types: the built-in ones, and the specs' sets and structs."""

from isocall.diagnostics import AlreadyReported, Collector, suggest
from isocall.model.abis import Abi, canonical_constants
from isocall.model.arguments import RAW_ELEMENTS
from isocall.model.constants import ConstantSet, resolve_set
from isocall.model.layouts import resolve_struct
from isocall.model.literals import resolve_term
from isocall.model.scalars import BUILT_IN, Scalar
from isocall.model.structs import BYTE_ARRAYS, Struct, Variant, boxed
from isocall.source.node import Node
from isocall.source.specs import Specs

# Words of the language that stand where a type does.
_RESERVED = {*BUILT_IN, *BYTE_ARRAYS, *RAW_ELEMENTS, "path", "string", "command", "milliseconds"}


class Types:
    def __init__(self, specs: Specs, abis: list[Abi], collector: Collector) -> None:
        self.abis = abis
        self.canonical = canonical_constants(abis)
        self.sets: dict[str, ConstantSet] = {}
        self.structs: dict[str, Struct] = {}
        self._scalars = dict(BUILT_IN)
        self._declared: dict[str, str] = {}

        for section in ("enums", "flags", "structs"):
            for name, node in specs.entries(section):
                with collector.catching():
                    self._define(section, name, node)
        for name, node in specs.entries("structs"):
            if name.text in self.structs:
                with collector.catching():
                    self._link_variants(self.structs[name.text], node)

    def _define(self, section: str, name: Node, node: Node) -> None:
        if name.text in _RESERVED:
            raise name.error("duplicate-name", f"'{name.text}' is a built-in type")
        self._declared[name.text] = section
        if section == "structs":
            struct = resolve_struct(name, node, self.scalar, self.abis, self.canonical)
            self.structs[name.text] = struct
            return
        base = self.integer(node["type"]) if "type" in node else BUILT_IN["u32"]
        is_flags = section == "flags"
        if is_flags and base.signed:
            raise node["type"].error("bad-type", "flags need an unsigned type")
        constants = resolve_set(
            name, node, is_flags=is_flags, size=base.size or 8, canonical=self.canonical
        )
        self.sets[name.text] = constants
        self._scalars[name.text] = base.with_constants(constants)

    def _link_variants(self, struct: Struct, node: Node) -> None:
        entries = []
        for key, variants in node.entries("variants"):
            if struct.fields[0].name != key.text or not struct.fields[0].constants:
                raise key.error("bad-field", f"'{key.text}' must be the first field, and an enum")
            struct.selectors, entries = struct.fields[:1], variants.pairs()
        if chain := node.get("chain"):
            struct.selectors, entries = struct.fields, chain.entries("payloads")
            if len(struct.fields) > 2 or not all(field.is_compared for field in struct.fields):
                raise chain.error("bad-field", "a chain's header has one or two compared numbers")
        if bool(entries) != ("unknown" in node):
            message = "'unknown' goes with 'variants' or 'chain': the errno for any other"
            raise node["native"].error("missing-key", message)
        if entries:
            struct.unknown = self.errno(node["unknown"])
        struct.variants = [self._variant(struct, key, value) for key, value in entries]

    def _variant(self, struct: Struct, key: Node, node: Node) -> Variant:
        constants = tuple(key.text.split("."))
        if len(constants) != len(struct.selectors):
            names = ".".join(field.name for field in struct.selectors)
            raise key.error("bad-field", f"give one constant for each of {names}")
        for constant, field in zip(constants, struct.selectors, strict=True):
            resolve_term(Node(constant, key.position), field.constants, self.canonical)
        name = node.get("type") or node
        if struct.chain and name.text == "bytes":
            return Variant(constants, None, "")
        variant = self.pointee(name)
        if variant.node and any(shape in variant.node for shape in ("variants", "chain", "record")):
            raise name.error("bad-type", "a variant cannot have variants of its own")
        tag = node.text_of("as", variant.native_tag)
        is_everywhere = all((tag, abi) in variant.layouts for abi in self.abis)
        if not (is_everywhere or (struct.chain and not variant.native_tag and not tag)):
            raise name.error("bad-type", "a variant must be a struct that every ABI has")
        return Variant(constants, variant, tag)

    def errno(self, name: Node) -> str:
        return str(resolve_term(name, self.sets.get("errno"), self.canonical))

    def scalar(self, name: Node) -> Scalar:
        if name.text in self._scalars:
            return self._scalars[name.text]
        if self._declared.get(name.text) == "structs":
            message = f"'{name.text}' is a struct; point to it, as in {{in: {name.text}}}"
            raise name.error("bad-type", message)
        if name.text in self._declared:
            raise AlreadyReported
        if name.text in _RESERVED:
            raise name.error("bad-type", f"'{name.text}' cannot stand here")
        hint = suggest(name.text, [*_RESERVED, *self._declared])
        raise name.error("unknown-type", f"there is no type '{name.text}'{hint}")

    def integer(self, name: Node) -> Scalar:
        scalar = self.scalar(name)
        if not scalar.is_integer:
            raise name.error("bad-type", f"'{name.text}' is not a plain integer type, like u32")
        return scalar

    def pointee(self, name: Node) -> Struct:
        if name.text not in self.structs:
            if self._declared.get(name.text) == "structs":
                raise AlreadyReported
            self.structs[name.text] = boxed(self.scalar(name))
        return self.structs[name.text]
