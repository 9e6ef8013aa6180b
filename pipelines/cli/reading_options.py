"""The options of every command that reads or tokenises a source."""

from collections.abc import Callable
from dataclasses import fields
from functools import wraps
from pathlib import Path
from typing import Any

import click

from lifelong.errors import LifelongError
from lifelong.text.settings import LANGUAGES, UNITS, TextSettings
from pipelines.cli.options import Command
from pipelines.readers.options import DATE_ORDERS, ReadOptions

Decorator = Callable[[Command], Command]


def _gathered(parameter: str, kind: type, options: list[Decorator]) -> Decorator:
    """A decorator that adds the options, and passes them on as one `kind`."""

    def decorate(command: Command) -> Command:
        @wraps(command)
        def gather(*args: Any, **values: Any) -> Any:
            given = {field.name: values.pop(field.name, None) for field in fields(kind)}
            try:
                values[parameter] = kind(**{k: v for k, v in given.items() if v is not None})
            except LifelongError as error:
                raise click.UsageError(str(error)) from None
            return command(*args, **values)

        gathering: Command = gather
        for option in reversed(options):
            gathering = option(gathering)
        return gathering

    return decorate


def _listed_words(_: click.Context, __: click.Parameter, values: tuple[str, ...]) -> list[str]:
    words: list[str] = []
    for value in values:
        if value.startswith("@"):
            from pipelines.readers.content import read_text

            words += read_text(Path(value[1:])).splitlines()
        else:
            words += value.replace("，", ",").split(",")
    return words


def _column(role: str, meaning: str) -> Decorator:
    return click.option(f"--{role}-column", metavar="COLUMN", help=meaning)


def _words(name: str, meaning: str) -> Decorator:
    return click.option(
        name, metavar="A,B|@FILE", multiple=True, callback=_listed_words, help=meaning
    )


reading_options = _gathered(
    "read_options",
    ReadOptions,
    [
        _column("text", "The review text: a column's name, or its number from 0."),
        _column("id", "The review's id, or none."),
        _column("rating", "The rating, or none."),
        _column("date", "The review's date, or none."),
        _column("product", "The product, or none."),
        _column("domain", "Split the source into one domain for each value here."),
        click.option("--encoding", metavar="NAME", help="Read as this, counting broken bytes."),
        click.option(
            "--date-order", type=click.Choice(DATE_ORDERS), help="How to read 01/02/2024."
        ),
        click.option("--sheet", metavar="NAME", help="Read only this sheet of a workbook."),
        click.option("--header/--no-header", default=None, help="Whether a row names the columns."),
    ],
)
"""Gives a command `read_options: ReadOptions`."""

text_options = _gathered(
    "text_settings",
    TextSettings,
    [
        click.option("--language", type=click.Choice(LANGUAGES), help="[default: detected]"),
        click.option(
            "--unit", type=click.Choice(UNITS), help="What a document is.  [default: sentence]"
        ),
        _words("--stop-words", "More words to drop."),
        _words("--keep-words", "Stop words to keep."),
        _words("--dictionary", "Words never to split."),
    ],
)
"""Gives a command `text_settings: TextSettings`."""
