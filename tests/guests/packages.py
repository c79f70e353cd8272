"""Debian's kernels and busybox. Of a kernel's package, only the few files that a guest needs."""

import lzma
import re
import subprocess
import tarfile
from collections.abc import Iterator
from functools import cache
from pathlib import Path
from typing import NamedTuple

from toolchain import built_once, check_run, debian, download

DEFAULT_SERIES = "6.12"

# Metapackages, since a mirror drops each release when the next one comes.
_METAPACKAGES = {
    ("x86_64", "6.1"): "linux-image-amd64",
    ("x86_64", "6.12"): "linux-image-6.12-amd64",
    ("aarch64", "6.1"): "linux-image-arm64",
    ("aarch64", "6.12"): "linux-image-6.12-arm64",
    ("riscv64", "6.12"): "linux-image-riscv64",
}
_IMAGE = re.compile(r"\./boot/vmlinu[xz]-")
_MODULE = re.compile(
    r"""/kernel/(
        drivers/virtio/.* | drivers/char/virtio_console | drivers/net/(virtio_net|net_failover)
        | net/core/failover | (net|fs)/9p/.* | fs/(netfs|fscache)/.*
        | net/tls/.* | crypto/\w[\w-]* | lib/crypto/.*
    )\.ko(\.xz)?$""",
    re.VERBOSE,
)


class Kernel(NamedTuple):
    abi: str
    release: str  # as `uname -r` prints it; the package of its headers is linux-headers-RELEASE
    image: Path
    modules: Path


@cache
def kernel(abi: str, series: str = DEFAULT_SERIES) -> Kernel:
    metapackage = _METAPACKAGES[abi, series]

    def build(folder: Path) -> None:
        depends = check_run("dpkg-deb", "--field", _download(abi, metapackage), "Depends")
        package = depends.split()[0]
        (folder / "modules").mkdir(parents=True)
        (folder / "release").write_text(package.removeprefix("linux-image-"))
        _unpack(_download(abi, package), folder)
        _index(folder / "modules")

    folder = built_once(f"guests/{metapackage}", _MODULE.pattern, build)
    return Kernel(abi, (folder / "release").read_text(), folder / "image", folder / "modules")


def busybox(abi: str) -> Path:
    return debian(abi, "busybox-static", dependencies=False) / "bin/busybox"


def _download(abi: str, name: str) -> Path:
    return download(abi, [name], dependencies=False)[0]


def _unpack(package: Path, folder: Path) -> None:
    command = ["dpkg-deb", "--fsys-tarfile", str(package)]
    with (
        subprocess.Popen(command, stdout=subprocess.PIPE) as dpkg,
        tarfile.open(fileobj=dpkg.stdout, mode="r|", bufsize=1 << 16) as archive,
    ):
        for member in archive:
            if _IMAGE.match(member.name):
                target = folder / "image"
            elif _MODULE.search(member.name):
                target = folder / "modules" / _module_file(Path(member.name).name)
            else:
                continue
            file = archive.extractfile(member)
            assert file, member
            content = file.read()
            target.write_bytes(lzma.decompress(content) if member.name.endswith(".xz") else content)


def _module_file(name: str) -> str:
    return name.partition(".")[0].replace("-", "_") + ".ko"


def _index(modules: Path) -> None:
    """What depmod writes, so that `modprobe` works, and the kernel finds its ciphers."""
    needs, aliases = [], []
    for module in sorted(modules.glob("*.ko")):
        needs.append(" ".join([f"{module.name}:", *reversed(_load_order(module))]) + "\n")
        aliases += [f"alias {alias} {module.stem}\n" for alias in _information(module, "alias")]
    (modules / "modules.dep").write_text("".join(needs))
    (modules / "modules.alias").write_text("".join(aliases))


def _load_order(module: Path) -> list[str]:
    names = ",".join(_information(module, "depends")).split(",") if module.exists() else []
    files = [module.with_name(_module_file(name)) for name in names if name]
    return list(dict.fromkeys(name for file in files for name in (*_load_order(file), file.name)))


def _information(module: Path, key: str) -> Iterator[str]:
    for value in re.findall(rb"(?<=\0)%b=([!-~]*)" % key.encode(), module.read_bytes()):
        yield value.decode()
