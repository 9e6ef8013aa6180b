"""Models' scores by round, as one HTML page that needs no network."""

from collections.abc import Mapping, Sequence
from itertools import cycle
from typing import Any

_PANELS = {
    "umass": "UMass coherence",
    "npmi": "NPMI coherence",
    "diversity": "Diversity",
    "gain": "Held-out gain (nats)",
}
_SYMBOLS = ("circle", "square", "diamond", "triangle-up", "x", "star")


def plot_page(rows: Sequence[Mapping[str, Any]], domains: int) -> str:
    """A panel for each measure. A model with fewer rounds is carried on as a dotted line."""
    from plotly.colors import qualitative
    from plotly.subplots import make_subplots

    panels = {key: title for key, title in _PANELS.items() if rows[0][key] is not None}
    figure = make_subplots(2, 2, subplot_titles=list(panels.values()), vertical_spacing=0.14)
    models = dict.fromkeys(row["model"] for row in rows)
    last = max(row["round"] for row in rows)
    for model, colour, symbol in zip(models, cycle(qualitative.D3), cycle(_SYMBOLS)):
        own = [row for row in rows if row["model"] == model]
        rounds = [row["round"] for row in own]
        for at, key in enumerate(panels):
            values = [row[key] for row in own]
            style = {"row": at // 2 + 1, "col": at % 2 + 1, "name": model, "legendgroup": model}
            marker = {"symbol": symbol, "size": 9, "color": colour}
            figure.add_scatter(x=rounds, y=values, marker=marker, showlegend=at == 0, **style)
            figure.add_scatter(
                x=[rounds[-1], last],
                y=values[-1:] * 2,
                mode="lines",
                line={"color": colour, "dash": "dot"},
                showlegend=False,
                hoverinfo="skip",
                **style,
            )
    figure.update_xaxes(title_text="Round (0: no transfer)", dtick=1)
    over = "one domain" if domains == 1 else f"mean of {domains:,} domains"
    figure.update_layout(title=f"Topic quality by round: {over}; higher is better")
    figure.update_layout(template="plotly_white")
    config = {"displayModeBar": False}
    page: str = figure.to_html(include_plotlyjs=True, div_id="plot", config=config)
    return page
