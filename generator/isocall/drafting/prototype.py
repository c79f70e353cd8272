"""Reads a prototype as man pages and the kernel's source write it."""

import re
from dataclasses import dataclass

from pycparser import CParser, c_ast
from pycparser.c_parser import ParseError

from isocall.errors import UsageError

_MAX_LENGTH = 4000
_EXAMPLE = "'int fsync(int fd)'"
_KEYWORDS = {
    *("char", "const", "double", "enum", "float", "int", "long", "short", "signed", "struct"),
    *("union", "unsigned", "void", "volatile"),
}
_PARENTHESES = r"\((?:[^()]|\((?:[^()]|\([^()]*\))*\))*\)"
# What pycparser does not know, in the order in which it is rewritten.
_REWRITES = {
    r"(?s)/\*.*?\*/|//[^\n]*|^[ \t]*#[^\n]*": " ",  # comments, and #include
    rf"\[\[.*?\]\]|__attribute__\s*{_PARENTHESES}|__nonnull\s*{_PARENTHESES}": " ",
    r"\b(asmlinkage|extern|static|_Noreturn|noreturn|__user|__THROW|__wur)\b": " ",
    r"\b(_Nullable|_Nonnull|_*restrict_*)\b": " ",
    rf"\btypeof\s*{_PARENTHESES}": "function ",
    r"(?<![\w.])(?<!\.\.)\.(?=[A-Za-z_])": "",  # void buf[.count]
    r"\[\s*\*\s*\w+\s*\]": "[]",  # void value[*length]
    r"\([^();]*;(?:[^();]*;)*": "(",  # read(size_t count; int fd, ...
    r"\bsyscall\s*\(\s*(?:SYS_|__NR_)(\w+)\s*,?": r"\1(",
    r"\A\s*(?=\w+\s*\()(?!SYSCALL_DEFINE)": "long ",  # the result was left out
    r"\(\s*\.\.\.\s*\)": "(int, ...)",
}
_KERNEL_MACRO = re.compile(r"\s*SYSCALL_DEFINE\d\s*\(\s*(\w+)\s*,?(.*)\)\s*;", re.DOTALL)
_FIRST_WORD = re.compile(r"(?:^|[(,])\s*(?:(?:const|volatile)\s+)*([A-Za-z_]\w*)")
_ENTRY_PREFIX = re.compile(r"^(__\w+?_)?k?sys_")


@dataclass(frozen=True)
class Parameter:
    name: str
    type: str  # without qualifiers and pointers: "unsigned int", "struct stat", or "..."
    pointers: int = 0
    is_const: bool = False  # what it points to
    is_array: bool = False
    length: str = ""  # of an array, if that is one name or number


@dataclass(frozen=True)
class Prototype:
    name: str
    result: Parameter
    parameters: list[Parameter]


def parse_prototype(text: str) -> Prototype:
    if len(text) > _MAX_LENGTH:
        raise UsageError(f"a prototype has at most {_MAX_LENGTH} characters")
    source = _as_plain_c(text)
    if source.count("(") != source.count(")"):
        raise UsageError("the parentheses of the prototype do not match")
    words = _FIRST_WORD.findall(re.sub(r"\[.*?\]", "", source, flags=re.DOTALL))
    typedefs = "".join(f"typedef int {word};" for word in sorted(set(words) - _KEYWORDS))
    try:
        nodes = CParser().parse(typedefs + source).ext[typedefs.count(";") :]
    except (ParseError, RecursionError) as error:
        cause = re.sub(r"^[:\d\s]*", "", str(error)).replace("before: ", "stuck at ").lower()
        raise UsageError(f"this is no C prototype like {_EXAMPLE}: {cause}") from None
    if len(nodes) > 1:
        raise UsageError("give one prototype at a time")
    match nodes:
        case [c_ast.Decl(name=str(name), type=c_ast.FuncDecl() as function)]:
            declared = function.args.params if function.args else []
            parameters = [_parameter(node, index) for index, node in enumerate(declared, start=1)]
            return Prototype(
                _ENTRY_PREFIX.sub("", name),
                _describe("result", function.type),
                [each for each in parameters if each.pointers or each.type != "void"],
            )
    raise UsageError(f"this declares no function; give a prototype like {_EXAMPLE}")


def _as_plain_c(text: str) -> str:
    text = text.replace("\xa0", " ").replace("\r", "")
    for pattern, replacement in _REWRITES.items():
        text = re.sub(pattern, replacement, text, flags=re.MULTILINE)
    text = text.rstrip("; \t\n{") + ";"
    if macro := _KERNEL_MACRO.fullmatch(text):
        words = macro[2].split(",")
        pairs = (" ".join(words[index : index + 2]) for index in range(0, len(words), 2))
        return f"long {macro[1]}({', '.join(pairs)});"
    return text


def _parameter(node: c_ast.Node, position: int) -> Parameter:
    if isinstance(node, c_ast.Decl | c_ast.Typename):
        return _describe(node.name or f"arg{position}", node.type)
    return Parameter(f"arg{position}", "...")


def _describe(name: str, node: c_ast.Node) -> Parameter:
    is_array = isinstance(node, c_ast.ArrayDecl)
    length = ""
    match node:
        case c_ast.ArrayDecl(dim=c_ast.ID(name=given) | c_ast.Constant(value=given)):
            length = given
    pointers = 0
    while isinstance(node, c_ast.PtrDecl | c_ast.ArrayDecl):
        node, pointers = node.type, pointers + 1
    if not isinstance(node, c_ast.TypeDecl):
        return Parameter(name, "function", 1)
    if isinstance(node.type, c_ast.IdentifierType):
        base = " ".join(node.type.names)
    else:
        base = f"{type(node.type).__name__.lower()} {node.type.name}"
    return Parameter(name, base, pointers, "const" in (node.quals or ()), is_array, length)
