"""Saying how to install the `neural` extra, without importing any of it."""

from importlib.util import find_spec

from lifelong.errors import LifelongError

_PACKAGES = ("torch", "safetensors", "sentence_transformers")


def require_extra(purpose: str) -> None:
    if not all(find_spec(package) for package in _PACKAGES):
        raise LifelongError(
            f'{purpose} needs the neural extra; in the project\'s folder: pip install ".[neural]"'
        )
