"""`lifelong preview`"""

from typing import TYPE_CHECKING

import click

from lifelong.text.settings import TextSettings
from pipelines.cli.reading_options import reading_options, text_options
from pipelines.cli.terminal import note, say
from pipelines.readers.options import ReadOptions

if TYPE_CHECKING:
    from pipelines.readers.previews import Preview

_SHOWN_CHARACTERS = 200


@click.command()
@click.argument("file")
@click.option("--reviews", metavar="N", type=click.IntRange(0), default=5, help="Show N reviews.")
@reading_options
@text_options
@click.option("--json", "as_json", is_flag=True, help="Print a list with one entry per domain.")
def command(
    file: str, reviews: int, read_options: ReadOptions, text_settings: TextSettings, as_json: bool
) -> None:
    """Show how a file would be read, storing nothing.

    \b
    lifelong preview phones.xlsx
    """
    from pipelines.readers.previews import previews
    from pipelines.records import to_json

    found = previews(file, read_options, text_settings, reviews)
    for preview in found:
        for line in preview.notes:
            note(f"{file}: {line}")
    if as_json:
        click.echo(to_json(found))
        return
    for position, preview in enumerate(found):
        if position:
            say()
        _show(preview)


def _show(preview: "Preview") -> None:
    from pipelines.wording import clipped

    columns = ", ".join(f"{role} = {name}" for role, name in preview.columns.items())
    counts = f"{preview.added:,} to add, {preview.duplicates:,} duplicates, {preview.empty:,} empty"
    say(f"Domain    {preview.domain}")
    say(f"Columns   {columns or 'none: taken as tokenised'}")
    say(f"Rows      {preview.rows:,}: {counts}")
    say(f"Language  {preview.language}")
    for review in preview.reviews:
        facts = {"row": review.row, "id": review.id, "rating": review.rating, "date": review.date}
        say()
        say(", ".join(f"{name} {value}" for name, value in facts.items() if value is not None))
        say(f"  {clipped(review.text, _SHOWN_CHARACTERS)}")
        words = " | ".join(" ".join(document) for document in review.documents if document)
        say(f"  > {clipped(words, _SHOWN_CHARACTERS)}")
