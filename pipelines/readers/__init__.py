"""Review exports, as people save them, to records. Each name is imported on first use."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from pipelines.readers.options import ReadOptions as ReadOptions
    from pipelines.readers.paths import domain_name as domain_name
    from pipelines.readers.paths import is_source as is_source
    from pipelines.readers.records import Export as Export
    from pipelines.readers.records import Review as Review
    from pipelines.readers.records import Sifted as Sifted
    from pipelines.readers.sifting import sift as sift
    from pipelines.readers.sources import read_any as read_any
    from pipelines.readers.sources import read_column as read_column
    from pipelines.readers.sources import read_frame as read_frame
    from pipelines.readers.sources import read_source as read_source
    from pipelines.readers.sources import read_texts as read_texts

_MODULES = {
    "ReadOptions": "options",
    "sift": "sifting",
    **dict.fromkeys(["domain_name", "is_source"], "paths"),
    **dict.fromkeys(["Export", "Review", "Sifted"], "records"),
    **dict.fromkeys(
        ["read_any", "read_column", "read_frame", "read_source", "read_texts"], "sources"
    ),
}


def __getattr__(name: str) -> Any:
    if name not in _MODULES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(f"{__name__}.{_MODULES[name]}"), name)
