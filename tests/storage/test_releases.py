"""Knowledge bases that released versions wrote, from the model-written sample."""

import gzip
from pathlib import Path

import pytest
from alembic import command
from alembic.config import Config
from sqlalchemy import MetaData, NullPool, create_engine, func, select

import lifelong
from kb import migrating, schema
from kb.engines import is_path, parse_location

RELEASED = sorted(Path(__file__).with_name("released").glob("*.sqlite.gz"))
SAMPLE = Path(__file__).parents[2] / "data"


def tables_of(location):
    """Table -> its rows, whatever the revision."""
    with create_engine(parse_location(location), poolclass=NullPool).connect() as connection:
        tables = MetaData()
        tables.reflect(connection)
        return {
            table.name: connection.execute(table.select().order_by(*table.primary_key))
            .mappings()
            .all()
            for table in tables.sorted_tables
            if table.name != schema.VERSION_TABLE
        }


def with_parts_inline(tables):
    """Revision 0001 held a corpus's arrays in its own row. These corpora have one part each."""
    if parts := tables.pop("corpus_part", None):
        tables["corpus"] = [
            {**corpus, **{name: part[name] for name in ("words", "starts", "reviews")}}
            for corpus, part in zip(tables["corpus"], parts, strict=True)
        ]
    return tables


def copy_to_server(rows, revision, url):
    with create_engine(parse_location(url), poolclass=NullPool).begin() as connection:
        config = Config(attributes={"connection": connection})
        config.set_main_option("script_location", str(migrating.MIGRATIONS))
        command.upgrade(config, revision)
        tables = MetaData()
        tables.reflect(connection)
        for table in tables.sorted_tables:
            if own := rows.get(table.name):
                connection.execute(table.insert(), [dict(row) for row in own])
                if table.autoincrement_column is not None:
                    sequence = func.pg_get_serial_sequence(table.name, "id")
                    connection.execute(select(func.setval(sequence, own[-1]["id"])))


@pytest.mark.parametrize("released", RELEASED, ids=lambda path: path.name)
def test_it_opens_whole_and_goes_on_learning(released, location, tmp_path):
    file = tmp_path / "lifelong.db"
    file.write_bytes(gzip.decompress(released.read_bytes()))
    if not is_path(location):
        copy_to_server(tables_of(file), released.name.partition(".")[0], location)
    before, kb = tables_of(location), lifelong.KnowledgeBase(location)

    assert kb.check() == []
    assert with_parts_inline(tables_of(location)) == with_parts_inline(before)

    [outcome] = kb.ingest(SAMPLE / "phone.csv")
    assert (outcome.duplicates, outcome.added, outcome.priors) == (70, 90, ("laptop",))
    assert kb.check() == []
    assert [domain.reviews for domain in kb.domains()] == [70, 160]


def test_forgetting_names_the_copy_that_an_upgrade_left(tmp_path, caplog):
    file = tmp_path / "reviews[1].db"
    file.write_bytes(gzip.decompress(RELEASED[0].read_bytes()))

    lifelong.KnowledgeBase(file).forget("phone")

    [warning] = [record.getMessage() for record in caplog.records if record.levelname == "WARNING"]
    assert warning.startswith(f"{file}.before-upgrade-from-0001,")
