"""`lifelong compare`."""

from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from lifelong.settings import GIBBS_MODELS, MAX_TOPICS, MIN_TOPICS, MODELS
from pipelines.cli import tables
from pipelines.cli.jobs import progress_bar
from pipelines.cli.listing import Listing, listing_options
from pipelines.cli.options import device_option, jobs_option, kb_option
from pipelines.cli.scores import QUALITY, figure

if TYPE_CHECKING:
    from kb.database import KnowledgeBase

_CELLS: tables.Cells = {
    "Model": lambda row: row.model,
    "Round": lambda row: row.round,
    "Domain": lambda row: row.domain,
    **QUALITY,
    "Seconds": figure("seconds", ".2f"),
}
_STORED = "[default: each domain's own]"


def _models(context: click.Context, option: click.Parameter, values: tuple[str, ...]) -> list[str]:
    names = (name.strip() for value in values or GIBBS_MODELS for name in value.split(","))
    return [click.Choice(MODELS).convert(name, option, context) for name in names]


@click.command()
@click.argument("domains", metavar="[DOMAIN]...", nargs=-1)
@click.option(
    "--models",
    "--model",
    "models",
    metavar="A,B",
    multiple=True,
    callback=_models,
    help=f"Any of {', '.join(MODELS)}.  [default: all but the neural ones]",
)
@click.option(
    "--rounds",
    metavar="N",
    type=click.IntRange(1),
    default=1,
    show_default=True,
    help="Round 1 is what ingest does, and each later one a relearn.",
)
@click.option(
    "--held-out",
    metavar="SHARE",
    type=click.FloatRange(0, 1, max_open=True),
    default=0.2,
    show_default=True,
    help="The share of reviews kept back for scoring.",
)
@click.option(
    "--by",
    type=click.Choice(["model", "round", "domain"]),
    default="model",
    show_default=True,
    help="A row for each model, each of its rounds, or each domain in each round.",
)
@click.option(
    "--plot",
    metavar="FILE",
    type=click.Path(dir_okay=False, path_type=Path),
    help="Plot the scores by round, as one offline HTML page.",
)
@click.option("--topics", metavar="N", type=click.IntRange(MIN_TOPICS, MAX_TOPICS), help=_STORED)
@click.option("--sweeps", metavar="N", type=click.IntRange(1), help=f"A round's.  {_STORED}")
@click.option("--seed", metavar="N", type=click.IntRange(0, 2**63 - 1), help=_STORED)
@jobs_option
@device_option()
@kb_option
@listing_options
def command(
    kb: "KnowledgeBase", domains: tuple[str, ...], listing: Listing, **options: Any
) -> None:
    """Learn stored domains with several models, and show quality and time side by side.

    With no DOMAIN, all of them. Nothing is stored.

    \b
    lifelong compare --models lifelong,lda,ltm --rounds 4 --plot rounds.html
    """
    from pipelines.evaluation.compare import compare

    with progress_bar() as progress:
        rows = compare(kb, *domains, progress=progress, **options)
    tables.show(listing, rows, _CELLS, limit=None)
