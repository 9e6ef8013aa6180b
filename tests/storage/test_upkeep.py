import sqlite3
from contextlib import closing

import pytest

from kb import schema
from kb.check import check
from kb.database import KnowledgeBase
from kb.history import runs
from kb.queries.topics import topics
from pipelines.forget import forget
from pipelines.ingest import ingest
from pipelines.nightly import run
from pipelines.vectors import refresh_vectors
from tests.storage.support import USUAL, contents, reviews, save, save_domains, statuses


def test_a_renamed_domain_is_still_fed_by_its_files(cli, any_kb, inbox):
    save_domains(inbox, "ab")
    run(any_kb, inbox)
    before = topics(any_kb, "a")
    assert "already named" in cli("kb", "rename", "a", "b", status=1).stderr
    cli("kb", "rename", "a", "c")
    cli("kb", "rename", "c", "手机")

    assert topics(any_kb, "手机") == before
    assert runs(any_kb, "b")[0].priors == ("手机",)
    save(inbox / "a.csv", reviews(70))
    assert statuses(run(any_kb, inbox)) == [("b", "unchanged"), ("手机", "updated")]


def test_forgetting_removes_text_and_support(cli, any_kb, inbox):
    save_domains(inbox, "ab")
    save(inbox / "secret.csv", reviews(90, 5, [*USUAL, "mould"]))
    run(any_kb, inbox, topics=4)
    refresh_vectors(any_kb)
    before = contents(any_kb)
    assert any(prior == 3 for _, _, prior in before["link_support"])
    assert "mildew" in str(before["word_vector"])

    cli("kb", "forget", "secret")

    after = contents(any_kb)
    assert "mildew" not in str(after)
    assert after["link_support"] == [row for row in before["link_support"] if 3 not in row[::2]]
    supported, once_supported = ({r[:2] for r in each["link_support"]} for each in (after, before))
    assert {row[:2] for row in after["link"]} & once_supported == supported
    assert after["word_vector"]
    assert check(any_kb) == []
    if any_kb.path:
        assert not any(b"mildew" in f.read_bytes() for f in inbox.parent.glob("lifelong.db*"))


def test_a_run_brings_back_no_forgotten_review_but_ingest_does(any_kb, inbox):
    source = save(inbox / "phone.csv", reviews(60))
    ingest(any_kb, source)
    assert forget(any_kb, "phone") == 60

    run(any_kb, inbox)
    assert contents(any_kb)["domain"] == []
    save(source, reviews(100))
    assert [(each.status, each.added) for each in run(any_kb, inbox)] == [("new", 40)]
    assert ingest(any_kb, source)[0].added == 60


def test_reviews_that_are_waiting_can_be_forgotten(kb, inbox):
    save(inbox / "phone.csv", reviews(1))
    run(kb, inbox)
    assert forget(kb, "phone") == 1
    assert contents(kb)["waiting_review"] == []


def test_a_backup_taken_during_a_write_is_the_last_commit(cli, kb, tmp_path):
    ingest(kb, *save_domains(tmp_path, "ab"))
    kb.path.chmod(0o600)
    before = contents(kb)
    with kb.hold("run"), kb.write() as connection:
        connection.execute(schema.review.delete())
        cli("kb", "backup", "copy.db")

    copy = KnowledgeBase(tmp_path / "copy.db")
    assert contents(copy) == before
    assert copy.path.stat().st_mode & 0o777 == 0o600
    assert "already exists" in cli("kb", "backup", "copy.db", status=1).stderr
    assert "No such file" in cli("kb", "backup", "nowhere/copy.db", status=1).stderr


@pytest.mark.parametrize(
    ("damage", "fault"),
    [
        ("DELETE FROM review WHERE position = 3", "59 reviews are stored, not 60"),
        ("UPDATE review SET key = x'00' WHERE position < 2", "stored twice"),
        ("DELETE FROM topic_word WHERE topic_id = 1", "a topic has no words"),
        ("UPDATE review_topic SET topic_id = 99 WHERE topic_id = 1", "topic that is gone"),
        ("UPDATE model SET topic_word = substr(topic_word, 1, 200)", "unreadable"),
        ("DELETE FROM corpus", "missing or unreadable"),
        ("UPDATE domain SET tokens = 1", "corpus does not match"),
        ("DELETE FROM domain_distance", "distances"),
        ("DELETE FROM job", "rows of run belong to a job that is missing"),
        ("INSERT INTO word_vector VALUES (0, 'van', x'00')", "wrong size"),
    ],
)
def test_check_finds_damage(cli, kb, tmp_path, damage, fault):
    ingest(kb, *save_domains(tmp_path, "ab"), sweeps=5)
    assert "is sound" in cli("kb", "check").stdout
    with closing(sqlite3.connect(kb.path)) as connection, connection:
        connection.execute(damage)
    assert fault in cli("kb", "check", status=1).stdout


def test_check_finds_a_damaged_file(cli, kb, tmp_path):
    ingest(kb, *save_domains(tmp_path, "ab"), sweeps=5)
    kb.path.write_bytes(kb.path.read_bytes()[:-8192] + b"\xff" * 8192)
    assert "is sound" not in cli("kb", "check", status=1).output
