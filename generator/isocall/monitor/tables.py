"""Policy tables for a project's generated code. Those in the cache need no YAML or Jinja2."""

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

        return pack_table(self._model, resolve_policy(self._model, overlays), self._digest)

    @cached_property
    def _model(self) -> "Model":
        from isocall.pipeline import load_model

        return load_model(self._project)

    @cached_property
    def _digest(self) -> bytes:
        from isocall.emit.output import Output, has_banner
        from isocall.emit.render import render

        generated, rendering = self._project.generated, render(self._model)
        drift = Output(generated, rendering.files, has_banner).drift()
        # The table carries its own filters, and only C files reach the compiler.
        if any(name.endswith((".c", ".h")) and not name.startswith("filters/") for name in drift):
            raise IsocallError(f"{generated} does not match the specs; run 'isocall generate'")
        return rendering.digest
