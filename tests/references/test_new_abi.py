"""An ABI is data: big-endian s390x has tables and handlers, but no code of its own."""

from toolchain import REPOSITORY

_CODE = ("generator", "templates", "backends")


def test_no_code_names_s390x():
    files = [path for folder in _CODE for path in (REPOSITORY / folder).rglob("*")]
    files = [path for path in files if path.suffix in (".py", ".c", ".h", ".j2")]
    assert {path.suffix for path in files} == {".py", ".c", ".h", ".j2"}
    assert [path for path in files if "s390" in path.read_text().lower()] == []


def test_s390x_is_generated_all_the_same(model):
    (abi,) = (abi for abi in model.abis if abi.name == "s390x")
    assert (abi.word, abi.facts.big_endian) == (8, True)
    assert abi.facts.syscalls["mmap"] == 90
    assert "mmap" in {binding.syscall for binding in model.bindings if binding.abi is abi}
    assert "mmap" in (REPOSITORY / "generated/abi/s390x.c").read_text()
