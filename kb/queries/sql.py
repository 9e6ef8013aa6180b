"""A user's own query."""

import sqlite3
from typing import Any

from kb.database import KnowledgeBase
from lifelong.errors import LifelongError


def sql(kb: KnowledgeBase, query: str) -> list[dict[str, Any]]:
    """The rows of one statement, run in a transaction that the database keeps from writing."""
    with kb.read() as connection:
        driver: Any = connection.connection.driver_connection
        try:
            if isinstance(driver, sqlite3.Connection):
                driver.setlimit(sqlite3.SQLITE_LIMIT_ATTACHED, 0)  # no other file is opened
                driver.set_progress_handler(lambda: None, 100_000)  # lets Ctrl-C in
                cursor = driver.execute(query)
            else:
                # A prepared query is one statement, so it cannot end the transaction and go on.
                cursor = driver.execute(query, prepare=True)
            rows = cursor.fetchall() if cursor.description else []
        except connection.dialect.loaded_dbapi.Error as error:
            cause = str(error).partition("\n")[0]
            raise LifelongError(f"the query failed: {cause}") from None
        names = _distinct([column[0] for column in cursor.description or ()])
    return [dict(zip(names, row, strict=True)) for row in rows]


def _distinct(names: list[str]) -> list[str]:
    """Keep both columns of a join that gives one name twice."""
    distinct: list[str] = []
    for name in names:
        unique, copy = name, 1
        while unique in distinct:
            copy += 1
            unique = f"{name}_{copy}"
        distinct.append(unique)
    return distinct
