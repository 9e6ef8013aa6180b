"""Printing users' text so that it stays text."""

import shutil
import sys
from collections.abc import Collection, Iterable, Sequence

import click

from pipelines.wording import plain

_UNWRAPPED = 10_000


def say(line: str = "") -> None:
    """Print one line of a result."""
    click.echo(plain(line))


def note(line: str) -> None:
    """Print one line on stderr."""
    click.echo(plain(line), file=sys.stderr)


def print_table(
    headings: Sequence[str], rows: Iterable[Sequence[str]], right: Collection[str] = ()
) -> None:
    """Line up cells by their width on screen. They wrap on a terminal, and never in a pipe."""
    from rich.console import Console
    from rich.table import Table
    from rich.text import Text

    table = Table(box=None, pad_edge=False, header_style="bold")
    for heading in headings:
        side = "right" if heading in right else "left"
        table.add_column(Text(plain(heading)), justify=side, overflow="fold")  # type: ignore[arg-type]
    for row in rows:
        table.add_row(*(Text(plain(cell)) for cell in row))
    console = Console(
        width=shutil.get_terminal_size().columns if sys.stdout.isatty() else _UNWRAPPED
    )
    with console.capture() as captured:
        console.print(table)
    click.echo("\n".join(line.rstrip() for line in captured.get().splitlines()))
