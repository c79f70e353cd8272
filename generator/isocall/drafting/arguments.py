"""Infers each argument from its C type and its name, where those leave no doubt."""

from typing import NamedTuple

from isocall.drafting import c_types
from isocall.drafting.c_types import INTEGERS, built_in_type
from isocall.drafting.prototype import Parameter, Prototype
from isocall.source.node import Node
from isocall.source.specs import Specs
from isocall.source.undecided import TODO


class Guess(NamedTuple):
    value: str  # as YAML
    advice: str = ""


class Arguments:
    def __init__(self, prototype: Prototype, specs: Specs) -> None:
        self._prototype = prototype
        self._specs = specs
        self._capacities: dict[str, str] = {}
        self.natives: dict[str, str] = {}  # arguments whose native type varies, with the choices
        guesses = {each.name: self._guess(each) for each in prototype.parameters}
        self.guesses = guesses | {
            name: Guess(f"{{capacity: {output}}}") for name, output in self._capacities.items()
        }

    def result(self) -> Guess:
        result = self._prototype.result
        known = "size" if result.type == "ssize_t" else built_in_type(result.type)
        if known in ("size", "pid", "uid", "mode") and not result.pointers:
            return Guess(known)
        return Guess(TODO, "status if it returns 0; else size, new-fd, never or another type")

    def _guess(self, parameter: Parameter) -> Guess:
        if parameter.type == "...":
            return Guess(TODO, "name each further argument, or delete this")
        if parameter.pointers:
            return self._pointer(parameter)
        known = self._scalar(parameter)
        if not known:
            return Guess(TODO, f"a type for {parameter.type}")
        if known in INTEGERS and known != "size" and not self._is_quantity(parameter):
            if c_types.ADDRESS.fullmatch(parameter.name):
                return Guess(TODO, f"address if it is a place in the caller's memory, else {known}")
            return Guess(TODO, f"a set under flags or enums if its values have names, else {known}")
        return Guess(known)

    def _is_quantity(self, parameter: Parameter) -> bool:
        lengths = (other.length for other in self._prototype.parameters)
        return bool(c_types.QUANTITY.fullmatch(parameter.name)) or parameter.name in lengths

    def _scalar(self, parameter: Parameter) -> str:
        name, c_type = parameter.name, parameter.type
        member = c_types.ENUM_MEMBERS.get(c_type) or c_types.ENUM_MEMBERS.get(name)
        for key, enum in self._specs.entries("enums"):
            if any(constant.text == member for constant in enum.elements("names")):
                return key.text
        known = built_in_type(c_type)
        if known in INTEGERS and c_types.DESCRIPTOR.fullmatch(name):
            return "fd"
        if known in INTEGERS and c_types.PROCESS.fullmatch(name):
            return "pid"
        if c_type in ("off_t", "__kernel_off_t"):
            self.natives[name] = "long, or i64 if it has 64 bits on every ABI"
        return known

    def _pointer(self, parameter: Parameter) -> Guess:
        name, c_type = parameter.name, parameter.type
        if parameter.pointers == 2 and c_type == "char":
            return Guess(TODO, "{in: strings} if it is a list of text that ends with a null")
        if parameter.pointers > 1 or c_type == "function":
            return Guess(TODO, "address if the kernel does not follow it")
        if c_type == "void" and c_types.ADDRESS.fullmatch(name):
            return Guess(TODO, "address, or {in: bytes, ...} if the kernel reads the data")
        length = self._length(parameter)
        if c_type == "char" and parameter.is_const and not parameter.is_array:
            if c_types.PATH.fullmatch(name):
                return Guess("path")
            if not length:
                return Guess(TODO, "path if it names a file, else string")
        if c_type in ("void", "char", "unsigned char"):
            return self._bytes(parameter, length)
        if c_type == "struct iovec":  # its const says nothing about the buffers
            return Guess(f"{{{TODO}: iovec, length: {length or TODO}}}")
        return self._elements(parameter, length)

    def _length(self, parameter: Parameter) -> str:
        """The name or number in its brackets, or else the next parameter if that is a length."""
        parameters = self._prototype.parameters
        if parameter.length:
            lengths = (other.name for other in parameters if not other.pointers)
            is_usable = parameter.length.isdigit() or parameter.length in lengths
            return parameter.length if is_usable else ""
        for after in parameters[parameters.index(parameter) + 1 :][:1]:
            is_integer = not after.pointers and built_in_type(after.type) in INTEGERS
            if is_integer and c_types.LENGTH.fullmatch(after.name) and not parameter.is_array:
                return after.name
        return ""

    def _bytes(self, parameter: Parameter, length: str) -> Guess:
        if parameter.is_const:
            return Guess(f"{{in: bytes, length: {length or TODO}}}")
        if not length.isidentifier():
            return Guess(f"{{{TODO}: bytes, length: {length or TODO}}}")
        if self._prototype.result.type == "ssize_t" and not self._capacities:
            self._capacities[length] = parameter.name
            return Guess("{out: bytes, length: result}")
        advice = "if the result says how much was written: length: result, and "
        advice += f"{length}: {{capacity: {parameter.name}}}"
        return Guess(f"{{{TODO}: bytes, length: {length}}}", advice)

    def _elements(self, parameter: Parameter, length: str) -> Guess:
        direction = "in" if parameter.is_const else TODO
        structs = self._structs(parameter.type)
        name, struct = self._scalar(parameter), None
        if len(structs) == 1 or any("variants" in each for each in structs.values()):
            name, struct = next(iter(structs.items()))
        advice = "" if name else f"describe {parameter.type} under structs, or name a type"
        if len(structs) > 1:
            advice = f"one of {', '.join(structs)}"
        if struct and "forms" in struct:
            tags = [struct["native"].text, *(tag.text for tag, _ in struct.entries("forms"))]
            self.natives[parameter.name] = f"one of {', '.join(tags)}"
        if struct and any(shape in struct for shape in ("variants", "chain", "extensible")):
            extent = f", size: {length or TODO}"
        elif parameter.is_array:
            extent = f", length: {length or TODO}"
        elif length:
            extent = f", length: {TODO}"
            advice = advice or f"{length} if it counts elements; size or span if it counts bytes"
        else:
            extent = ""
        if name == "fd":
            name, advice = "", "fd, or new-fd if the call creates it"
        return Guess(f"{{{direction}: {name or TODO}{extent}}}", advice)

    def _structs(self, c_type: str) -> dict[str, Node]:
        """The specs' structs that this may be: the best matches of its tag."""
        tag = c_type.removeprefix("struct ")
        tags = {tag, f"__kernel_{tag}"}
        structs = {name.text: struct for name, struct in self._specs.entries("structs")}
        native = [name for name, struct in structs.items() if struct["native"].text in tags]
        found = native or [
            name
            for name, struct in structs.items()
            if any(form.text in tags for form, _ in struct.entries("forms"))
        ]
        general = [
            name for name in found if f"__kernel_{name}" in tags or "variants" in structs[name]
        ]
        return {name: structs[name] for name in general or found}
