"""`lifelong keyphrases models`"""

from typing import TYPE_CHECKING

import click

from pipelines.cli.listing import Listing, listing_options
from pipelines.cli.options import kb_option

if TYPE_CHECKING:
    from kb.database import KnowledgeBase


@click.command()
@kb_option
@listing_options
def command(kb: "KnowledgeBase", listing: Listing) -> None:
    """List the stored keyphrase models, and the trainings that can be resumed.

    \b
    lifelong keyphrases models
    """
    from kb.keyphrases import keyphrase_models

    cells = {field.title(): field for field in ("name", "trained", "posts", "resumable")}
    listing.show(keyphrase_models(kb), cells, empty="No keyphrase model is stored.")
