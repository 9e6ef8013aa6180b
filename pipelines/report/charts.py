"""The data that the page's script draws, and the library that it draws with."""

import gzip
from importlib.resources import files
from typing import Any

import numpy as np

from lifelong.layout import plane
from pipelines.report.content import DomainPage
from pipelines.wording import plain


def chart_library() -> bytes:
    """plotly.js, as its Python package ships it."""
    return (files("plotly") / "package_data" / "plotly.min.js").read_bytes()


def packed(script: bytes) -> bytes:
    """A third of the size; the browser unpacks it."""
    return gzip.compress(script, 6, mtime=0)


def map_points(pages: dict[str, DomainPage]) -> list[dict[str, Any]]:
    """Where each domain lies, and which of the others is nearest."""
    rows = ({other.domain: other.distance for other in page.near} for page in pages.values())
    distances = np.array([[row.get(name, 0.0) for name in pages] for row in rows])
    nearest = (distances + 2 * np.eye(len(pages))).argmin(axis=1).tolist()
    places = plane(distances).round(4).tolist()
    return [
        {
            "name": plain(name),
            "anchor": page.anchor,
            "reviews": page.domain.reviews,
            "x": places[i][0],
            "y": places[i][1],
            "nearest": nearest[i],
            "distance": f"{distances[i, nearest[i]]:.2f}",
        }
        for i, (name, page) in enumerate(pages.items())
    ]
