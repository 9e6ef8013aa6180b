"""`lifelong keyphrases evaluate`"""

from dataclasses import astuple
from typing import TYPE_CHECKING, Any

import click

from pipelines.cli.keyphrase_options import name_option, tag_options
from pipelines.cli.listing import Listing, listing_options
from pipelines.cli.options import device_option, kb_option
from pipelines.cli.reading_options import reading_options
from pipelines.readers.options import ReadOptions

if TYPE_CHECKING:
    from kb.database import KnowledgeBase

_HEADINGS = {
    "posts": "Posts",
    "f1@1": "F1@1",
    "f1@3": "F1@3",
    "f1@5": "F1@5",
    "map": "MAP@5",
    "recall@5": "Recall@5",
}
"""The JSON key and the heading for each field of `Measures`, in order."""


@click.command()
@click.argument("file")
@tag_options
@name_option
@click.option(
    "--predictions",
    metavar="FILE",
    help="Score these instead of a model: a line of ranked phrases for each text.",
)
@device_option()
@reading_options
@kb_option
@listing_options
def command(
    kb: "KnowledgeBase", listing: Listing, file: str, read_options: ReadOptions, **options: Any
) -> None:
    """Score a model on tagged texts that it has not seen, in percent.

    Phrases that are present in their text, and those absent from it, are also scored apart.

    \b
    lifelong keyphrases evaluate held_out.csv --tags-column aspects --name aspects
    """
    from pipelines.keyphrases.evaluate import evaluate_keyphrases
    from pipelines.records import to_json

    config = click.get_current_context().obj
    evaluation = evaluate_keyphrases(kb, file, config=config, **options, **vars(read_options))
    overall, present, absent = (dict(zip(_HEADINGS, m, strict=True)) for m in astuple(evaluation))
    if listing.format == "json":
        click.echo(to_json(overall | {"present": present, "absent": absent}))
        return
    kinds = {"all": overall, "present": present, "absent": absent}
    rows = [{"phrases": kind, **measures} for kind, measures in kinds.items()]
    cells = {heading: lambda row, key=key: _shown(row[key]) for key, heading in _HEADINGS.items()}
    listing.show(rows, {"Phrases": "phrases", **cells})


def _shown(value: float | None) -> object:
    return f"{value:.1f}" if isinstance(value, float) else value
