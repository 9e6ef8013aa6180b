"""The views that users query, in SQL that SQLite and PostgreSQL share.

They are defined, with the words that docs/schema.md gives them, in views.toml.
"""

import tomllib
from dataclasses import dataclass
from importlib.resources import files

from sqlalchemy import Connection

from lifelong.findings import MIN_REVIEWS


@dataclass(frozen=True)
class View:
    name: str
    about: str
    source: str
    """What follows FROM."""
    columns: dict[str, list[str]]
    """Name -> its expression and its meaning."""

    @property
    def select(self) -> str:
        columns = ", ".join(f'{sql} AS "{name}"' for name, (sql, _) in self.columns.items())
        return f"SELECT {columns} FROM {self.source}".format(min_reviews=MIN_REVIEWS)


def views() -> list[View]:
    definitions = tomllib.loads((files("kb") / "views.toml").read_text(encoding="utf-8"))
    return [View(name, **definition) for name, definition in definitions.items()]


def create_views(connection: Connection) -> None:
    for view in views():
        connection.exec_driver_sql(f"CREATE VIEW {view.name} AS {view.select}")


def drop_views(connection: Connection) -> None:
    for view in views():
        connection.exec_driver_sql(f"DROP VIEW IF EXISTS {view.name}")
