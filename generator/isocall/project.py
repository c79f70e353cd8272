"""Where a project keeps its files, and where isocall keeps its own."""

import os
from pathlib import Path

from isocall.errors import UsageError

_PACKAGE = Path(__file__).resolve().parent
# A wheel carries the data inside the package; a checkout has it at the top.
INSTALLED = _PACKAGE / "data" if (_PACKAGE / "data").is_dir() else _PACKAGE.parents[1]
BACKENDS = INSTALLED / "backends"
TEMPLATES = INSTALLED / "templates"
SCHEMA = INSTALLED / "specs" / "schema.json"
SOURCE = _PACKAGE
YAML_SUFFIXES = (".yaml", ".yml")


class Project:
    """A folder with specs/, abi-db/ and generated/."""

    def __init__(self, root: Path) -> None:
        self.root = root
        self.specs = root / "specs"
        self.policies = self.specs / "policies"
        self.abi_db = root / "abi-db"
        self.generated = root / "generated"

    @classmethod
    def current(cls) -> "Project":
        """The working folder if it has specs/, else the installed copies."""
        return cls(Path() if Path("specs").is_dir() else INSTALLED)

    @classmethod
    def for_running(cls) -> "Project":
        """As `current`, but a program's own folder may well have a specs/ of another kind."""
        return cls.current() if Path("abi-db").is_dir() else cls(INSTALLED)

    def spec_files(self) -> list[Path]:
        return [path for path in _yaml_files(self.specs) if self.policies not in path.parents]

    def all_policy_files(self) -> list[Path]:
        return _yaml_files(self.policies)

    def policy_files(self) -> dict[str, Path]:
        """By the name that --policy takes."""
        return {path.stem: path for path in self.all_policy_files()}

    def find_policy(self, name: str) -> Path:
        """What --policy names: one of the project's policies, or else a file."""
        shipped = self.policy_files()
        if name in shipped:
            return shipped[name]
        if not Path(name).is_file():
            raise UsageError(f"the policy '{name}' is no file, nor one of: {', '.join(shipped)}")
        return Path(name)


def _yaml_files(folder: Path) -> list[Path]:
    # Editors and archivers leave hidden twins such as .#io.yaml and ._io.yaml.
    return sorted(
        path
        for path in folder.rglob("*")
        if path.suffix in YAML_SUFFIXES
        and not any(part.startswith(".") for part in path.relative_to(folder).parts)
    )


def cache_folder() -> Path:
    if chosen := os.environ.get("ISOCALL_CACHE"):
        return Path(chosen).absolute()
    return Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache") / "isocall"
