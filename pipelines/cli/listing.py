"""A command's records as a table, or complete as JSON or CSV."""

import sys
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import wraps
from typing import Any, Literal, TypeAlias

import click

from pipelines.cli.terminal import note, print_table

Columns: TypeAlias = Mapping[str, str | Callable[[Any], object]]
"""Heading -> the field to show, or a function of the record."""

TABLE_ROWS = 100


@dataclass(frozen=True)
class Listing:
    format: Literal["table", "json", "csv"] = "table"

    def show(
        self,
        records: Sequence[Any],
        columns: Columns | None = None,
        *,
        empty: str = "Nothing found.",
        limit: int | None = TABLE_ROWS,
    ) -> None:
        """Print the records. `columns`, `empty` and `limit` shape the table only."""
        from pipelines.records import as_data, to_json, write_csv

        if self.format == "json":
            click.echo(to_json(records))
        elif not records:
            note(empty)
        elif self.format == "csv":
            rows = as_data(records)
            write_csv(sys.stdout, list(rows[0]), (row.values() for row in rows))
        else:
            columns = columns or {field: field for field in as_data(records[0])}
            values = [
                [get(record) if callable(get) else as_data(record)[get] for get in columns.values()]
                for record in records[:limit]
            ]
            by_heading = zip(columns, zip(*values, strict=True), strict=True)
            right = [heading for heading, cells in by_heading if all(map(_is_figure, cells))]
            print_table(list(columns), ([_text(value) for value in row] for row in values), right)
            if len(values) < len(records):
                note(f"{len(records) - len(values):,} more; --json or --csv gives them all.")


def listing_options(command: Callable[..., None]) -> Callable[..., None]:
    """Give a command `--json`, `--csv` and the argument `listing: Listing`."""

    @click.option("--json", "as_json", is_flag=True, help="Print the complete list as JSON.")
    @click.option("--csv", "as_csv", is_flag=True, help="Print the complete list as CSV.")
    @wraps(command)
    def wrapped(as_json: bool, as_csv: bool, **arguments: Any) -> None:
        if as_json and as_csv:
            raise click.UsageError("choose either --json or --csv")
        command(listing=Listing("json" if as_json else "csv" if as_csv else "table"), **arguments)

    return wrapped


def _text(value: object) -> str:
    match value:
        case None:
            return ""
        case bool():
            return "yes" if value else "no"
        case float():
            return f"{value:.3f}"
        case list() | tuple():
            return ", ".join(map(_text, value))
    return str(value)


def _is_figure(value: object) -> bool:
    return not _text(value).strip("0123456789+-.,%")
