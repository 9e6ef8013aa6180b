"""`lifelong keyphrases forget`"""

from typing import TYPE_CHECKING

import click

from pipelines.cli.options import kb_option
from pipelines.cli.terminal import say

if TYPE_CHECKING:
    from kb.database import KnowledgeBase


@click.command()
@click.argument("model")
@kb_option
def command(kb: "KnowledgeBase", model: str) -> None:
    """Delete a keyphrase model, and the tags that it gave to stored reviews.

    \b
    lifelong keyphrases forget aspects
    """
    from kb.keyphrases import forget_keyphrases

    forget_keyphrases(kb, model)
    say(f"Forgot {model}.")
