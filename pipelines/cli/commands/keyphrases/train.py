"""`lifelong keyphrases train`"""

from typing import TYPE_CHECKING, Any

import click

from lifelong.errors import LifelongError
from lifelong.keyphrases.settings import DEFAULT_NAME, KeyphraseSettings
from lifelong.text.settings import LANGUAGES
from pipelines.cli.keyphrase_options import tag_options
from pipelines.cli.listing import Listing, listing_options
from pipelines.cli.options import device_option, kb_option
from pipelines.cli.reading_options import Decorator, reading_options
from pipelines.readers.options import ReadOptions

if TYPE_CHECKING:
    from kb.database import KnowledgeBase


def _checked(_: click.Context, option: click.Parameter, value: Any) -> Any:
    try:
        KeyphraseSettings(**{str(option.name): value})
    except LifelongError as error:
        raise click.BadParameter(str(error)) from None
    return value


def _setting(name: str, meaning: str) -> Decorator:
    default = getattr(KeyphraseSettings, name)
    flag = isinstance(default, bool)
    return click.option(
        f"--{name}/--no-{name}" if flag else f"--{name}",
        metavar=None if flag else "N",
        default=default,
        show_default=True,
        callback=_checked,
        help=meaning,
    )


@click.command()
@click.argument("file")
@tag_options
@click.option("--name", metavar="MODEL", default=DEFAULT_NAME, show_default=True)
@_setting("topics", "With 0, there is no topic model.")
@_setting("copy", "Whether words may be copied from the text.")
@_setting("retrieval", "Whether the tags of similar texts are ranked too.")
@click.option(
    "--vectors/--no-vectors",
    default=True,
    show_default=True,
    help="Whether to start from the stored word vectors, if there are any.",
)
@_setting("size", "The width of the embeddings and the encoder.")
@_setting("layers", "The depth of the encoder.")
@_setting("epochs", "The most passes over the texts.")
@_setting("seed", "")
@click.option("--language", type=click.Choice(LANGUAGES), help="[default: detected]")
@device_option()
@reading_options
@kb_option
@listing_options
def command(
    kb: "KnowledgeBase", listing: Listing, file: str, read_options: ReadOptions, **options: Any
) -> None:
    """Learn to tag texts as a file does, and store the model by name.

    After an interruption, the same command goes on from the last epoch.

    \b
    lifelong keyphrases train labelled.csv --tags-column aspects --name aspects
    lifelong keyphrases train train_src.txt --targets train_trg.txt
    """
    from pipelines.keyphrases.train import train_keyphrases

    config = click.get_current_context().obj
    trained = train_keyphrases(kb, file, config=config, **options, **vars(read_options))
    shown = ("name", "rows", "posts", "phrases", "language", "epochs")
    listing.show([trained], {field.title(): field for field in shown})
