"""The columns that `evaluate` and `compare` share."""

from collections.abc import Callable
from typing import Any

from pipelines.cli.tables import Cells


def figure(field: str, form: str) -> Callable[[Any], str | None]:
    return lambda row: None if vars(row)[field] is None else format(vars(row)[field], form)


QUALITY: Cells = {
    "Gain": figure("gain", ".3f"),
    "Perplexity": figure("perplexity", ".1f"),
    "NPMI": figure("npmi", ".3f"),
    "UMass": figure("umass", ".1f"),
    "Diversity": figure("diversity", ".2f"),
}
