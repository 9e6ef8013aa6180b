"""`lifelong evaluate`."""

from typing import TYPE_CHECKING, Any

import click

from pipelines.cli import tables
from pipelines.cli.jobs import progress_bar
from pipelines.cli.listing import Listing, listing_options
from pipelines.cli.options import device_option, jobs_option, kb_option
from pipelines.cli.reading_options import reading_options
from pipelines.cli.scores import QUALITY, figure
from pipelines.readers.options import ReadOptions

if TYPE_CHECKING:
    from kb.database import KnowledgeBase

_CELLS: tables.Cells = {
    "Domain": lambda score: score.domain,
    "Model": lambda score: score.model,
    "Held out": lambda score: (
        score.held_out_from and f"{score.held_out_reviews:,} of {score.held_out_from}"
    ),
    **QUALITY,
    "NMI": figure("nmi", ".3f"),
    "Purity": figure("purity", ".3f"),
    "SVM": figure("svm_accuracy", ".3f"),
}


@click.command()
@click.argument("domains", metavar="[DOMAIN]...", nargs=-1)
@click.option("--file", metavar="FILE", help="Unseen or labelled reviews to score on.")
@click.option("--label-column", metavar="COLUMN", help="Score agreement with the file's labels.")
@reading_options
@jobs_option
@device_option()
@kb_option
@listing_options
def command(
    kb: "KnowledgeBase",
    domains: tuple[str, ...],
    listing: Listing,
    read_options: ReadOptions,
    **options: Any,
) -> None:
    """Score the topics of stored domains.

    Gain and perplexity are measured on the file's unseen reviews or, without any, by learning the
    domain again with a fifth of its reviews held out. Nothing is stored.

    \b
    lifelong evaluate phones
    lifelong evaluate phones --file tagged.csv --label-column aspect
    """
    from pipelines.evaluation.evaluate import evaluate

    if options["label_column"] is not None and options["file"] is None:
        raise click.UsageError("labels are not stored: give --file with --label-column")
    with progress_bar() as progress:
        scores = evaluate(kb, *domains, progress=progress, **options, **vars(read_options))
    tables.show(listing, scores, _CELLS, limit=None)
