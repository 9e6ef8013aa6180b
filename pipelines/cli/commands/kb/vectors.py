"""`lifelong kb vectors`."""

from pathlib import Path
from typing import TYPE_CHECKING

import click

from pipelines.cli.options import kb_option
from pipelines.cli.terminal import say

if TYPE_CHECKING:
    from kb.database import KnowledgeBase


@click.command()
@click.option(
    "--import",
    "source",
    metavar="FILE",
    type=click.Path(path_type=Path),
    help="Use this word2vec file instead, until this command is run again.",
)
@kb_option
def command(kb: "KnowledgeBase", source: Path | None) -> None:
    """Train word vectors on the stored text, or import them.

    Jobs train them too, each time that the stored text has doubled.

    \b
    lifelong kb vectors
    lifelong kb vectors --import sgns.txt.gz
    """
    from pipelines.vectors import import_vectors, refresh_vectors

    words = import_vectors(kb, source) if source else refresh_vectors(kb)
    say(f"{'Imported' if source else 'Trained'} vectors for {words:,} words.")
