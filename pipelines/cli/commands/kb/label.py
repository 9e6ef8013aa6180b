"""`lifelong kb label`"""

from typing import TYPE_CHECKING

import click

from pipelines.cli.options import kb_option
from pipelines.cli.terminal import note

if TYPE_CHECKING:
    from kb.database import KnowledgeBase


@click.command()
@click.argument("domain")
@click.argument("topic")
@click.argument("text")
@kb_option
def command(kb: "KnowledgeBase", domain: str, topic: str, text: str) -> None:
    """Name a topic. An empty TEXT undoes that.

    \b
    lifelong kb label phones 3 "Battery life"
    """
    from kb.curation import label

    label(kb, domain, topic, text)
    note(f"Topic {topic} of {domain} has {'that' if text.strip() else 'its automatic'} label now.")
