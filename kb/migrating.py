"""Creating and upgrading a knowledge base with Alembic, in one transaction."""

import logging
from pathlib import Path

from alembic import command
from alembic.config import Config
from sqlalchemy import Connection

from kb import engines
from kb.backup import BEFORE_UPGRADE, copy_database
from kb.views import create_views, drop_views

log = logging.getLogger("lifelong")

_IN_WHEEL = Path(__file__).parent / "migrations"
MIGRATIONS = _IN_WHEEL if _IN_WHEEL.is_dir() else Path(__file__).parent.parent / "alembic"


def migrate(connection: Connection, path: Path | None, revision: str | None) -> None:
    """Bring a database at `revision`, or an empty one, to the newest.

    Migrations never mention views, which would block a table from being rebuilt: all are
    dropped first, and today's are created last.
    """
    if path and revision:
        backup = path.with_name(f"{path.name}{BEFORE_UPGRADE}{revision}")
        copy_database(path, backup)
        log.info("Upgrading the knowledge base; a copy of the old one is at %s", backup)
    if path:
        connection.exec_driver_sql("PRAGMA journal_mode = WAL")  # readers never wait for a wave
        connection.exec_driver_sql("PRAGMA foreign_keys = OFF")  # or a rebuild would cascade
    engines.begin_writing(connection)
    if revision:
        drop_views(connection)
    config = Config(attributes={"connection": connection})
    config.set_main_option("script_location", str(MIGRATIONS).replace("%", "%%"))
    command.upgrade(config, "head")
    create_views(connection)
    connection.commit()
