"""`lifelong keyphrases predict`"""

from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from pipelines import wording
from pipelines.cli.keyphrase_options import name_option
from pipelines.cli.listing import TABLE_ROWS, Columns, Listing, listing_options
from pipelines.cli.options import device_option, kb_option
from pipelines.cli.reading_options import reading_options
from pipelines.cli.terminal import note
from pipelines.readers.options import ReadOptions

if TYPE_CHECKING:
    from kb.database import KnowledgeBase
    from pipelines.keyphrases.predict import TaggedReview


@click.command()
@click.argument("file", required=False)
@click.option("--domain", metavar="NAME", help="Tag this stored domain, and keep the tags.")
@name_option
@click.option("--top", metavar="N", type=click.IntRange(1), default=5, show_default=True)
@device_option()
@reading_options
@kb_option
@listing_options
def command(
    kb: "KnowledgeBase",
    listing: Listing,
    file: str | None,
    domain: str | None,
    read_options: ReadOptions,
    **options: Any,
) -> None:
    """Tag a file or a stored domain with ranked, scored phrases.

    One row comes out for each row that goes in, in order. A star marks the phrases that count as
    tags, which for a domain are stored.

    \b
    lifelong keyphrases predict today.csv --name aspects --csv
    lifelong keyphrases predict --domain phones
    """
    if (file is None) == (domain is None):
        raise click.UsageError("give either a FILE or --domain")
    from pipelines.keyphrases.predict import predict_keyphrases, tag_domain

    cells: Columns = {
        "Row": lambda review: review.row,
        "Phrases": _scored,
        "Text": lambda review: wording.clipped(review.text, 40),
    }
    if file is not None and not _names_a_domain(kb, file):
        config = click.get_current_context().obj
        tagged = predict_keyphrases(kb, file, config=config, **options, **vars(read_options))
        listing.show(tagged, cells, limit=None)
        return
    tagged = tag_domain(kb, file or domain or "", **options)
    listing.show(tagged, cells, limit=TABLE_ROWS // 5)
    note(f"Stored the tags of {sum(bool(r.tags) for r in tagged):,} of {len(tagged):,} reviews.")


def _names_a_domain(kb: "KnowledgeBase", file: str) -> bool:
    from kb.domains import stored_domains

    with kb.read(missing_ok=True) as connection:
        return file in stored_domains(connection) and not Path(file).exists()


def _scored(review: "TaggedReview") -> list[str]:
    pairs = zip(review.phrases, review.scores, strict=True)
    return [f"{phrase}{'*' * (phrase in review.tags)} {score:.2f}" for phrase, score in pairs]
