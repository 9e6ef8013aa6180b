"""`lifelong kb themes`"""

from typing import TYPE_CHECKING

import click

from lifelong.findings import leader
from pipelines import wording
from pipelines.cli import tables
from pipelines.cli.listing import Listing, listing_options
from pipelines.cli.options import kb_option
from pipelines.cli.terminal import note

if TYPE_CHECKING:
    from kb.database import KnowledgeBase
    from kb.queries.themes import Theme


@click.command()
@click.argument("id_or_word", metavar="[THEME]", required=False)
@tables.sort_option("share")
@kb_option
@listing_options
def command(kb: "KnowledgeBase", listing: Listing, id_or_word: str | None, sort: str) -> None:
    """List themes, or rank the domains within one.

    A theme groups like topics across domains. Name it by its id or by one of its words.

    \b
    lifelong kb themes
    lifelong kb themes 物流 --sort rating
    """
    from kb.queries.themes import theme, themes

    if id_or_word is None:
        cells: tables.Cells = {
            "Id": lambda each: each.id,
            "Theme": lambda each: each.label,
            "Domains": lambda each: len(each.domains),
            "Reviews": tables.FINDING["Reviews"],
            "Rating (n)": tables.FINDING["Rating (n)"],
            "Most discussed in (n)": _most_discussed,
            "Worst rated in (n)": _worst_rated,
        }
        tables.show(listing, themes(kb, sort=sort), cells)
        return
    found = theme(kb, id_or_word, sort=sort)
    note(f"Theme {found.id}: {' '.join(found.words)}")
    cells = {"Domain": lambda each: each.domain, "Topics": lambda each: each.topics}
    tables.show(listing, found.domains, {**cells, **tables.FINDING})
    tables.note_unranked(found.domains, sort)


def _most_discussed(theme: "Theme") -> str:
    first = leader(theme.domains, "share")
    return f"{first.domain} {wording.percent(first.share)} ({first.reviews:,})" if first else ""


def _worst_rated(theme: "Theme") -> str:
    first = leader(theme.domains, "rating")
    return f"{first.domain} {wording.stars(first.rating, first.rated)}" if first else ""
