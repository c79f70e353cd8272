"""The namespace of types: the built-in ones, and the specs' sets and structs."""

from isocall.diagnostics import AlreadyReported, Collector, suggest
from isocall.model.abis import Abi, canonical_constants
from isocall.model.constants import ConstantSet, resolve_set
from isocall.model.literals import resolve_term
from isocall.model.scalars import BUILT_IN, Scalar
from isocall.model.structs import BYTE_ARRAYS, Struct, boxed, resolve_struct
from isocall.source.node import Node
from isocall.source.specs import Specs

# Words of the language that stand where a type does.
_RESERVED = {*BUILT_IN, *BYTE_ARRAYS, "path", "string", "command", "iovec"}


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
        for key, variants in node.entries("variants"):
            selector = next((field for field in struct.fields if field.name == key.text), None)
            if not selector or not isinstance(selector.type, Scalar) or not selector.type.constants:
                raise key.error("bad-field", f"'{key.text}' must be a field with an enum type")
            struct.selector = selector
            for constant, name in variants.pairs():
                resolve_term(constant, selector.type.constants, self.canonical)
                variant = self.pointee(name)
                if not all((variant.native_tag, abi) in variant.layouts for abi in self.abis):
                    raise name.error("bad-type", "a variant must be a struct that every ABI has")
                if variant is struct or variant.variants:
                    raise name.error("bad-type", "a variant cannot have variants of its own")
                struct.variants[constant.text] = variant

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
