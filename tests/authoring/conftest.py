from generator.conftest import _generated_base, base, generated

__all__ = ["_generated_base", "base", "generated"]
