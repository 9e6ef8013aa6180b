"""The columns and options that several listings of answers share."""

from collections.abc import Callable, Mapping, Sequence
from typing import TYPE_CHECKING, Any, TypeAlias

import click

from lifelong.findings import MIN_REVIEWS, RANKINGS, Finding
from pipelines import wording
from pipelines.cli.listing import TABLE_ROWS, Listing
from pipelines.cli.terminal import note

if TYPE_CHECKING:
    from kb.queries.topics import Topic

Cells: TypeAlias = Mapping[str, Callable[[Any], object]]
"""Heading -> a function of the record."""

FINDING: Cells = {
    "Share": lambda found: wording.percent(found.share),
    "Reviews": lambda found: f"{found.reviews:,}",
    "Rating (n)": lambda found: wording.stars(found.rating, found.rated),
    "vs domain": wording.against_domain,
    "Stars cost": lambda found: wording.signed(found.stars_cost, 3),
    "Trend": wording.trend,
}
LINK: Cells = {
    "Kind": lambda link: link.kind,
    "Words": lambda link: link.words,
    "Support": lambda link: link.support,
    "From": lambda link: "a person" if link.curated else wording.first_few(link.supporters),
}
_TABLE_WORDS = 8
DAY = click.DateTime(["%Y-%m-%d"])


def sort_option(default: str) -> Callable[[Callable[..., None]], Callable[..., None]]:
    return click.option(
        "--sort",
        type=click.Choice(list(dict.fromkeys([default, *RANKINGS]))),
        default=default,
        show_default=True,
        help="Largest share, dearest in stars, worst rating or fastest growth first.",
    )


def show(
    listing: Listing,
    records: Sequence[Any],
    cells: Cells,
    empty: str = "Nothing found.",
    limit: int | None = TABLE_ROWS,
) -> None:
    """Like `Listing.show`, without the columns that no row fills."""
    filled = {
        heading: cell
        for heading, cell in cells.items()
        if any(cell(record) not in (None, "") for record in records[:limit])
    }
    listing.show(records, filled, empty=empty, limit=limit)
    starred = "vs domain" in filled and any(record.verdict for record in records)
    if starred and listing.format == "table":
        note("* too large to be chance")


def show_topics(listing: Listing, topics: Sequence["Topic"], words: int | None = None) -> None:
    cells: Cells = {
        "Id": lambda topic: topic.id,
        "Label": lambda topic: topic.label,
        **FINDING,
        "Words": lambda topic: " ".join(topic.words[: words or _TABLE_WORDS]),
    }
    show(listing, topics, cells, limit=None)


def note_unranked(findings: Sequence[Finding], sort: str) -> None:
    if sort in RANKINGS and (left := sum(each.standing(sort) is None for each in findings)):
        which = f"The last {left}" if left < len(findings) else "All"
        kind = {"share": "", "growth": "dated "}.get(sort, "rated ")
        note(f"{which}: not ranked, for want of {MIN_REVIEWS} {kind}reviews.")
