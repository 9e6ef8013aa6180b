import json
import subprocess
import sys

import pytest

from kb import schema
from kb.check import check
from kb.database import KnowledgeBase
from kb.domains import find_domain, stored_distances
from kb.history import changes, runs
from kb.learned import curated_links
from kb.queries.topics import topics
from kb.vectors import load_vectors, vector_set
from lifelong.errors import LifelongError
from pipelines import vectors
from pipelines.ingest import ingest
from pipelines.relearn import relearn
from pipelines.tasks import job, storing, wave
from pipelines.tasks.outcomes import PartlyFailedError
from tests.storage.support import (
    SUBJECTS,
    USUAL,
    contents,
    reviews,
    save,
    save_domains,
    statuses,
)


def test_planted_subjects_are_stored_as_topics(cli, any_kb, tmp_path):
    rows = reviews(120)
    source = save(tmp_path / "phone.csv", [*rows, rows[0], ("x", "", 5)])

    [outcome] = json.loads(cli("ingest", source, "--topics", 3, "--json").stdout)

    counts = {"domain": "phone", "rows": 122, "added": 120, "duplicates": 1, "empty": 1}
    assert outcome.items() >= (counts | {"priors": []}).items()
    tops = [set(topic.words[:5]) for topic in topics(any_kb, "phone")]
    assert all(any(top <= set(SUBJECTS[name].split()) for top in tops) for name in USUAL)
    assert check(any_kb) == []


def test_the_same_file_again_changes_nothing(any_kb, tmp_path):
    [source] = save_domains(tmp_path, ["phone"])
    ingest(any_kb, source, topics=3, unit="review")
    before = contents(any_kb)

    [outcome] = ingest(any_kb, source)

    assert (outcome.status, outcome.added, outcome.duplicates) == ("unchanged", 0, 60)
    assert contents(any_kb) == before


def test_other_settings_learn_again_and_a_retired_id_is_never_reused(any_kb, tmp_path):
    [source] = save_domains(tmp_path, ["phone"], 120)
    ingest(any_kb, source, topics=3)
    assert statuses(ingest(any_kb, source, topics=2)) == [("phone", "relearned")]
    retired = {change.topic for change in changes(any_kb) if change.kind == "retired topic"}

    ingest(any_kb, source, topics=4)

    ids = {topic.id for topic in topics(any_kb, "phone")}
    assert retired
    assert len(ids) == 4
    assert not ids & retired
    assert check(any_kb) == []


def test_a_typed_default_overrides_a_stored_setting(cli, kb, tmp_path):
    [source] = save_domains(tmp_path, ["phone"])
    cli("ingest", source, "--unit", "review", "--no-transfer", "--stop-words", "battery")
    cli("ingest", source, "--unit", "sentence")
    settings = runs(kb)[0].settings
    assert (settings["unit"], settings["transfer"]) == ("sentence", False)
    assert settings["stop_words"] == ["battery"]


def test_growth_stores_what_one_file_would(kb, tmp_path):
    rows = reviews(100) + reviews(10, 1, ["sound"])
    ingest(kb, save(tmp_path / "phone.csv", rows[:80]))
    [outcome] = ingest(kb, save(tmp_path / "phone.csv", rows[50:]))
    at_once = KnowledgeBase(tmp_path / "at_once.db")
    ingest(at_once, save(tmp_path / "phone.csv", rows))

    assert (outcome.status, outcome.added, outcome.duplicates) == ("updated", 30, 30)
    for table in ("review", "corpus", "signature"):
        assert contents(kb)[table] == contents(at_once)[table]


def test_a_later_follow_up_joins_its_stored_review(any_kb, tmp_path):
    rows = reviews(60)
    ingest(any_kb, save(tmp_path / "phone.csv", rows))
    rows[7] = (rows[7][0], f"{rows[7][1]} 8天后追评：the zipper snapped", rows[7][2])

    [outcome] = ingest(any_kb, save(tmp_path / "phone.csv", rows))

    stored = contents(any_kb)
    assert (outcome.status, outcome.added) == ("updated", 0)
    assert [row[1] for row in stored["review"] if "zipper" in row[-1]] == [7]
    assert "zipper" in stored["corpus"][0][1]
    assert statuses(ingest(any_kb, tmp_path / "phone.csv")) == [("phone", "unchanged")]


def test_domains_named_together_learn_from_each_other(any_kb, tmp_path):
    other = save(tmp_path / "cooker.csv", reviews(60, 9, ["cooking", "mould", "delivery"]))
    outcomes = ingest(any_kb, other, *save_domains(tmp_path, "abc"), topics=3)

    assert all(outcome.domain not in outcome.priors for outcome in outcomes)
    assert {"b", "c"} <= set(outcomes[0].priors)
    assert runs(any_kb, "a")[0].priors == outcomes[0].priors
    with any_kb.read() as connection:
        near = stored_distances(connection, find_domain(connection, "a").id)
    assert list(near)[2:] == ["cooker"]
    assert contents(any_kb)["topic_match"]
    assert check(any_kb) == []


def test_results_depend_on_neither_jobs_nor_source_order(tmp_path, monkeypatch):
    monkeypatch.setattr(job, "WAVE_SIZE", 3)
    monkeypatch.setattr(vectors, "MIN_TOKENS", 1000)
    sources = save_domains(tmp_path, "abcde")
    one, two = (KnowledgeBase(tmp_path / name) for name in ("one.db", "two.db"))
    ingest(one, *sources, jobs=1)
    ingest(two, *reversed(sources), jobs=2)
    assert contents(one) == contents(two)
    assert contents(one)["word_vector"]


def test_no_transfer_is_the_same_with_and_without_other_domains(kb, tmp_path, monkeypatch):
    monkeypatch.setattr(vectors, "MIN_TOKENS", 1000)
    *others, last = save_domains(tmp_path, "abc")
    alone = KnowledgeBase(tmp_path / "alone.db")
    ingest(kb, *others)
    for base in (kb, alone):
        assert ingest(base, last, transfer=False)[0].priors == ()
    assert contents(kb)["model"][-1][2:] == contents(alone)["model"][0][2:]


def test_a_wave_that_fails_while_being_stored_leaves_nothing(any_kb, tmp_path, monkeypatch):
    first, *rest = save_domains(tmp_path, "abc")
    ingest(any_kb, first)
    before = contents(any_kb)
    monkeypatch.setattr(storing, "describe_wave", lambda *_: 1 / 0)
    with pytest.raises(ZeroDivisionError):
        ingest(any_kb, *rest)
    assert contents(any_kb) == before


def test_a_domain_that_its_learner_refuses_leaves_no_mark_on_the_rest(kb, tmp_path, monkeypatch):
    good = save_domains(tmp_path, "ab")
    clean = KnowledgeBase(tmp_path / "clean.db")
    ingest(clean, *good)
    real = wave.learn

    def learn(task, *rest):
        if "rice" in task.corpus.vocabulary:
            raise LifelongError("diverged")
        return real(task, *rest)

    monkeypatch.setattr(wave, "learn", learn)
    with pytest.raises(PartlyFailedError, match=r"c\.csv: diverged"):
        ingest(kb, *good, save(tmp_path / "c.csv", reviews(60, 5, [*USUAL, "cooking"])))
    assert contents(kb) == contents(clean)


@pytest.mark.parametrize(
    "content", [None, b"", bytes(range(256)) * 9, b"id,text\n1,\n", b"id,text\n1,good battery\n"]
)
def test_a_bad_first_source_gets_one_line_and_leaves_no_file(cli, tmp_path, content):
    if content is not None:
        (tmp_path / "bad.csv").write_bytes(content)
    result = cli("ingest", "bad.csv", status=1)
    [line] = [line for line in result.stderr.splitlines() if line.startswith("Error")]
    assert "bad.csv" in line
    assert result.stdout == ""
    assert {path.name for path in tmp_path.iterdir()} <= {"bad.csv"}


def test_the_good_sources_land_beside_a_bad_one(cli, kb, tmp_path):
    result = cli("ingest", "absent.csv", *save_domains(tmp_path, "b"), "--json", status=1)
    assert [outcome["status"] for outcome in json.loads(result.stdout)] == ["failed", "new"]
    assert [run.domain for run in runs(kb)] == ["b"]


def test_too_many_topics_leave_a_stored_domain_as_it_was(cli, kb, tmp_path):
    ingest(kb, save(tmp_path / "phone.csv", reviews(30)))
    before = contents(kb)
    cli("ingest", save(tmp_path / "phone.csv", reviews(35)), "--topics", 1000, status=1)
    assert contents(kb) == before


def test_texts_frames_and_standard_input(cli, kb, tmp_path):
    import pandas as pd

    rows = reviews(40)
    frame = pd.DataFrame(rows * 2, columns=["id", "text", "rating"])
    frame["kind"] = ["left"] * 40 + ["right"] * 40
    ingest(kb, [text for _, text, _ in rows], domain="list")
    ingest(kb, frame, domain_column="kind")
    export = save(tmp_path / "export.csv", rows).read_bytes()
    cli("ingest", "-", "--domain", "piped", stdin=export)

    assert {(r.domain, r.reviews) for r in runs(kb)} == {
        (name, 40) for name in ("list", "left", "right", "piped")
    }
    assert "name the domain" in cli("ingest", "-", stdin=export, status=1).stderr
    with pytest.raises(LifelongError, match="did you mean 'topics'"):
        ingest(kb, frame, domain="x", topcs=3)


def test_ingest_ends_with_the_topics_and_the_priors(cli, tmp_path):
    result = cli("ingest", *save_domains(tmp_path, ["phone", "tablet"]), "--topics", "auto")
    assert "phone: columns taken: text = text" in result.stderr
    assert "Held-out gain" in result.stdout
    assert "battery" in result.stdout
    assert result.stdout.splitlines()[-1].split() == [
        "tablet",
        "new",
        "60",
        "60",
        "0",
        "0",
        "phone",
    ]


def test_rounds_let_an_early_domain_learn_from_later_ones(any_kb, tmp_path):
    for source in save_domains(tmp_path, "abc"):
        ingest(any_kb, source, topics=3)
    before = {topic.id: topic.label for topic in topics(any_kb, "a")}

    outcomes = relearn(any_kb, rounds=2)

    assert statuses(outcomes) == [(name, "relearned") for name in "abc"]
    assert [set(run.priors) for run in runs(any_kb, "a")] == [{"b", "c"}, {"b", "c"}, set()]
    assert {topic.id: topic.label for topic in topics(any_kb, "a")} == before
    with pytest.raises(LifelongError, match="did you mean 'a'"):
        relearn(any_kb, "A")


def test_a_domains_own_curated_link_outranks_a_general_one(any_kb, tmp_path):
    ingest(any_kb, *save_domains(tmp_path, "ab"), sweeps=5)
    pair = {"word_a": "battery", "word_b": "screen", "accepted": True}
    with any_kb.write() as connection:
        for domain_id, kind in ((None, "must"), (1, "cannot")):
            connection.execute(
                schema.curated_link.insert(), pair | {"domain_id": domain_id, "kind": kind}
            )
        kinds = [[link.kind for link in curated_links(connection, each)] for each in (1, 2, None)]
    assert kinds == [["cannot"], ["must"], ["must"]]


def test_vectors_are_trained_each_time_the_text_doubles(kb, tmp_path, monkeypatch):
    monkeypatch.setattr(vectors, "MIN_TOKENS", 100)
    trained_on = []
    for source in save_domains(tmp_path, "abcde"):
        ingest(kb, source, sweeps=5)
        with kb.read() as connection:
            about = vector_set(connection)
        trained_on.append(about and about.tokens // (60 * 12))
    assert trained_on == [None, 2, 2, 4, 4]


def test_imported_vectors_outlast_a_due_refresh(cli, any_kb, tmp_path, monkeypatch):
    monkeypatch.setattr(vectors, "MIN_TOKENS", 100)
    (tmp_path / "outside.txt").write_text("3 2\nBattery 1 0\ncharger 1 0.25\nrice 0 1\n")
    cli("kb", "vectors", "--import", "outside.txt")
    ingest(any_kb, *save_domains(tmp_path, "ab"))
    with any_kb.read() as connection:
        found = load_vectors(connection, ["charger", "screen", "battery"])
    assert (found.words, found.matrix.tolist()) == (("charger", "battery"), [[1, 0.25], [1, 0]])

    assert "word2vec" in cli("kb", "vectors", "--import", "a.csv", status=1).stderr
    cli("kb", "vectors")
    with any_kb.read() as connection:
        assert load_vectors(connection).matrix.shape == (24, 200)


@pytest.mark.parametrize(
    ("arguments", "unwanted"),
    [
        ("--help", {"sqlalchemy", "numpy", "rich"}),
        ("kb --help", {"sqlalchemy", "numpy", "rich"}),
        ("kb runs", {"alembic", "numpy", "sqlalchemy.orm"}),
        ("run inbox", {"alembic", "numpy", "rjieba"}),
        ("ingest b.csv", {"alembic", "gensim", "distributed"}),
    ],
)
def test_a_command_imports_only_what_it_needs(cli, inbox, tmp_path, arguments, unwanted):
    save_domains(inbox, "a")
    save_domains(tmp_path, "ab")
    cli("run", inbox)
    code = "from pipelines.cli.main import main; main()"
    command = [sys.executable, "-X", "importtime", "-c", code, *arguments.split()]
    log = subprocess.run(command, capture_output=True, text=True, check=True).stderr
    imported = {line.rpartition("|")[2].strip() for line in log.splitlines()}
    assert "click" in imported
    assert not imported & unwanted
