import shutil
import sqlite3
from contextlib import closing

import pytest
from alembic.autogenerate import compare_metadata
from alembic.migration import MigrationContext
from alembic.script import ScriptDirectory
from sqlalchemy import create_engine, text

from kb import migrating, schema
from kb.check import check
from kb.database import KnowledgeBase
from kb.engines import parse_location
from lifelong.errors import LifelongError
from pipelines.ingest import ingest
from tests.storage.support import contents, save_domains

LATER_MIGRATION = """
import sqlalchemy as sa
from alembic import op

revision, down_revision = "9999", "{before}"

def upgrade():
    with op.batch_alter_table("domain", recreate="always") as table:
        table.add_column(sa.Column("note", sa.Text))
    {ending}
"""


def test_the_migrations_build_the_schema(any_kb):
    with any_kb.write(create=True) as connection:
        context = MigrationContext.configure(
            connection, opts={"version_table": schema.VERSION_TABLE}
        )
        assert compare_metadata(context, schema.metadata) == []
    assert ScriptDirectory(migrating.MIGRATIONS).get_current_head() == schema.REVISION


def test_a_query_creates_no_database(cli, tmp_path):
    assert "no knowledge base" in cli("kb", "runs", status=1).stderr
    assert list(tmp_path.iterdir()) == []


@pytest.mark.parametrize("kind", ["text", "tables", "newer"])
def test_a_file_that_is_not_ours_is_refused_untouched(cli, kb, tmp_path, kind):
    [source] = save_domains(tmp_path, ["phone"])
    if kind == "text":
        kb.path.write_text("the minutes of a meeting\n" * 100)
    else:
        if kind == "newer":
            ingest(kb, source)
        statement = "UPDATE lifelong_version SET version_num = '9999'"
        with closing(sqlite3.connect(kb.path)) as other, other:
            other.execute(statement if kind == "newer" else "CREATE TABLE domain (name)")
    before = {path: path.read_bytes() for path in tmp_path.iterdir()}

    [line] = cli("ingest", source, "--seed", 1, status=1).stderr.splitlines()

    causes = {"text": "not a database", "tables": "not a lifelong", "newer": "newer release"}
    assert causes[kind] in line
    assert {path: path.read_bytes() for path in tmp_path.iterdir()} == before


def test_a_server_database_with_other_tables_is_refused(postgres_server):
    url = postgres_server()
    with create_engine(parse_location(url)).begin() as connection:
        connection.execute(text("CREATE TABLE orders (id int)"))
    with pytest.raises(LifelongError, match="not a lifelong"):
        KnowledgeBase(url).exists()


def test_reading_cannot_write_and_sees_one_snapshot(any_kb):
    with any_kb.write(create=True) as connection:
        connection.execute(schema.theme.insert(), {"label": "first"})
    with any_kb.read() as reader:
        before = reader.execute(schema.theme.select()).all()
        with any_kb.write() as writer:
            writer.execute(schema.theme.delete())
            with any_kb.read() as other_reader:
                assert other_reader.execute(schema.theme.select()).all() == before
        assert reader.execute(schema.theme.select()).all() == before != []
    with pytest.raises(LifelongError, match=r"read-?only"), any_kb.read() as reader:
        reader.execute(schema.theme.delete())


@pytest.fixture
def later_release(kb, tmp_path, monkeypatch):
    """Fills `kb`. Gives a function that adds a migration which rebuilds the parent of all rows."""
    ingest(kb, *save_domains(tmp_path, "ab"))

    def release(ending=""):
        folder = shutil.copytree(migrating.MIGRATIONS, tmp_path / "100% later")
        script = LATER_MIGRATION.format(before=schema.REVISION, ending=ending)
        (folder / "versions" / "9999_later.py").write_text(script)
        monkeypatch.setattr(migrating, "MIGRATIONS", folder)
        monkeypatch.setattr(schema, "REVISION", "9999")
        return KnowledgeBase(kb.path)

    return release


def test_an_upgrade_keeps_every_row_and_a_backup(kb, later_release, tmp_path, monkeypatch):
    before = contents(kb)
    upgraded = later_release()

    assert contents(upgraded) == before
    assert check(upgraded) == []
    with upgraded.read() as connection:
        assert connection.scalar(text("SELECT count(*) FROM domain WHERE note IS NULL")) == 2
    monkeypatch.undo()
    [backup] = tmp_path.glob("lifelong.db.before-upgrade*")
    assert contents(KnowledgeBase(backup)) == before


def test_a_failed_upgrade_changes_nothing(kb, later_release, monkeypatch):
    before = contents(kb)
    with pytest.raises(LifelongError, match="nowhere"):
        later_release("op.execute('DELETE FROM nowhere')").exists()
    monkeypatch.undo()
    assert contents(KnowledgeBase(kb.path)) == before
    with kb.read() as connection:
        assert "note" not in connection.execute(text("SELECT * FROM domain")).keys()  # noqa: SIM118


@pytest.mark.parametrize(
    "spoil",
    [
        lambda url: url.replace("open-sesame", "wrong-sesame"),
        lambda url: url.replace("open-sesame", "open@sesame"),
        lambda url: url.replace("open-sesame", "open/sesame").replace("postgresql", "mysql"),
        lambda url: url.replace(":open-sesame", "") + "?password=wrong-sesame",
        lambda url: url.replace("@127.0.0.1:", "@127.0.0.1:port"),
        lambda url: url.replace("://", ":/"),
        lambda url: url + "_missing",
    ],
)
def test_no_refusal_shows_the_password(cli, postgres_server, spoil):
    result = cli("kb", "runs", "--kb", spoil(postgres_server()), status=1)
    assert len(result.stderr.splitlines()) == 1
    assert "sesame" not in result.output


def test_nothing_stored_or_printed_shows_the_password(cli, postgres_server, inbox):
    url = postgres_server()
    save_domains(inbox, "a")
    printed = [cli(*words, "--kb", url).output for words in (("run", inbox), ("kb", "check"))]
    kb = KnowledgeBase(url)
    assert "analyst:***@" in printed[1]
    assert "sesame" not in f"{printed}{kb}{contents(kb)}"


def test_the_second_job_is_told_who_holds_the_base(any_kb, location):
    other = KnowledgeBase(location, wait=0.2)
    with any_kb.hold("run"), pytest.raises(LifelongError, match=r"lifelong run \(process \d+"):
        other.hold("ingest").__enter__()
    other.wait = 60
    with other.hold("ingest"), other.hold("upgrade"):
        pass
