"""Policy tables for a project's generated code. Those in the cache need no YAML or Jinja2."""

import sys
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING

from isocall.cache import cached, content_key
from isocall.errors import IsocallError
from isocall.project import SOURCE, TEMPLATES, Project

if TYPE_CHECKING:
    from isocall.model.model import Model


class Tables:
    def __init__(self, project: Project) -> None:
        self._project = project
        self.generated_key = content_key(project.generated)
        self._key = content_key(SOURCE, TEMPLATES, project.specs, project.abi_db)

    def named(self, policies: list[str]) -> Path:
        """For the values of --policy."""
        return self.get([self._project.find_policy(name) for name in policies])

    def get(self, overlays: list[Path]) -> Path:
        key = content_key(self._key, self.generated_key, *(path.read_bytes() for path in overlays))
        return cached(f"policy-{key}", lambda target: target.write_bytes(self.compile(overlays)))

    def compile(self, overlays: list[Path]) -> bytes:
        from isocall.policy.overlay import resolve_policy
        from isocall.policy.table import pack_table

        model, digest = self._translation
        return pack_table(model, resolve_policy(model, overlays), digest)

    @cached_property
    def _translation(self) -> tuple["Model", bytes]:
        """Every policy needs the same, and loading it takes a tenth of the time of making it."""
        import pickle

        def build(target: Path) -> None:
            target.write_bytes(pickle.dumps(_checked_translation(self._project)))

        # The root is a part of each position in the model.
        key = content_key(self._key, self.generated_key, str(self._project.root), sys.version)
        model, digest = pickle.loads(cached(f"model-{key}", build).read_bytes())
        return model, digest


def _checked_translation(project: Project) -> tuple["Model", bytes]:
    """The model, and the digest of the generated code, which must follow from it."""
    from isocall.emit.output import Output, has_banner
    from isocall.emit.render import render
    from isocall.pipeline import load_model

    model = load_model(project)
    rendering = render(model)
    drift = Output(project.generated, rendering.files, has_banner).drift()
    # The table carries its own filters, and only C files reach the compiler.
    if any(name.endswith((".c", ".h")) and not name.startswith("filters/") for name in drift):
        raise IsocallError(f"{project.generated} does not match the specs; run 'isocall generate'")
    return model, rendering.digest
