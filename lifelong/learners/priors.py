"""Which stored knowledge each model asks for."""

from collections.abc import Mapping
from itertools import islice

from lifelong.settings import NEURAL_MODELS, Settings

_NEAREST = {
    **dict.fromkeys(("lifelong", *NEURAL_MODELS), 10),
    **dict.fromkeys(("ltm", "hd-ltm", "hw-ltm", "amc"), 100),
}
"""The papers use every other domain; 100 keeps their cost flat in a larger base."""


def choose_priors(
    settings: Settings, distances: Mapping[str, float], own_name: str | None = None
) -> dict[str, float]:
    """The domains to load for a task, from the distances to all, nearest first."""
    others = (pair for pair in distances.items() if pair[0] != own_name)
    return dict(islice(others, _NEAREST.get(settings.model, 0) if settings.transfer else 0))


def uses_vectors(settings: Settings) -> bool:
    return settings.transfer and settings.model in ("lifelong", "hw-ltm", *NEURAL_MODELS)
