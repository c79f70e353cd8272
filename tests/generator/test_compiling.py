"""The generated code and the core need nothing but a compiler, on every ABI."""

import json
import re
import subprocess
from pathlib import Path

import pytest
import ziglang

from toolchain import ABIS, REPOSITORY, WARNINGS, check_run

from .projects import replace_text, run

ZIG = Path(ziglang.__file__).with_name("zig")
MAX_FRAME = 1024  # bytes; Linux warns above this on 32-bit machines
# What a freestanding compiler may call: mem*, 64-bit arithmetic, and ARM's names for both.
SUPPORT = re.compile(r"mem(cpy|move|set|cmp)|__[a-z]+di[34]|__aeabi_(mem\w+|u?[il]div\w*)")


def clang(abi, generated, *words):
    """With the compiler's own headers and no others."""
    headers = ["-nostdinc", "-isystem", ZIG.with_name("lib") / "include", "-iquote", generated]
    flags = ["-std=c11", "-ffreestanding", "-fno-pic", "-Wvla", *WARNINGS, *headers]
    return check_run(ZIG, "clang", "-target", ABIS[abi]["target"], *flags, *words)


@pytest.mark.slow
@pytest.mark.parametrize("abi", ABIS)
def test_compiles_freestanding(tmp_path, abi):
    generated = REPOSITORY / "generated"
    sources = sorted([*generated.rglob("*.c"), *REPOSITORY.glob("backends/core/*.c")])
    # Starting clang for each of the many handler files would take as long as compiling them.
    handlers = [source for source in sources if source.parent.name == "handlers"]
    Path("handlers.c").write_text("".join(f'#include "{source}"\n' for source in handlers))
    sources = [tmp_path / "handlers.c", *(source for source in sources if source not in handlers)]
    objects = [tmp_path / f"{index}.o" for index in range(len(sources))]
    for source, output in zip(sources, objects, strict=True):
        # A handler is a few calls, which take long to optimise and gain nothing by it.
        level = "-O0" if source.name == "handlers.c" else "-O1"
        flags = [level, f"-Wframe-larger-than={MAX_FRAME}", "-fno-unwind-tables"]
        clang(abi, generated, *flags, "-c", source, "-o", output)

    link = [ZIG, "ld.lld", "--warn-unresolved-symbols", "--entry=iso_decode", *objects]
    result = subprocess.run(link, capture_output=True, text=True)
    assert result.returncode == 0, result.stderr
    undefined = set(re.findall(r"undefined symbol: (\S+)", result.stderr))
    assert undefined, "the core compares memory, so at least that must be reported"
    assert {name for name in undefined if not SUPPORT.fullmatch(name)} == set()


def test_hostile_text_stays_a_comment(generated):
    def preprocessed():
        assert run("generate").status == 0
        return clang("x86_64", generated / "generated", "-E", "-P", handlers)

    handlers = generated / "generated/handlers/base.c"
    plain = preprocessed()
    hostile = "*/ int x; /* *\\\n/ *??/\n/ **// \r#error \u2028\u202e\0 {{ 6 * 7 }} \\"
    replace_text(generated / "specs/base.yaml", "Open a file.", json.dumps(hostile))
    assert preprocessed() == plain
    assert "int x;" in handlers.read_text() and "{{ 6 * 7 }}" in handlers.read_text()


@pytest.mark.parametrize("name", ["plain.yaml", "a*/b c.yaml", "1 größe\n.yaml"])
def test_small_project_compiles_whatever_its_files_are_called(generated, name):
    path = generated / "specs" / name
    path.parent.mkdir(exist_ok=True)
    (generated / "specs/base.yaml").rename(path)
    assert run("generate").status == 0
    folder = generated / "generated"
    clang("arm", folder, "-fsyntax-only", *folder.rglob("*.c"))
