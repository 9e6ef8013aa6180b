"""Spooling, paging and storing in parts, with the thresholds lowered."""

import pickle
import resource

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from kb.check import check
from kb.database import KnowledgeBase
from kb.models import load_corpus
from lifelong.corpus import Corpus
from pipelines.ingest import ingest
from pipelines.spool import Spool
from pipelines.tasks.paging import paged
from tests.storage.support import contents, reviews, save, start


@pytest.fixture
def everything_is_large(monkeypatch):
    for name, value in {
        "lifelong.corpus.PART_TOKENS": 500,
        "lifelong.sampling.shards._CELL_TOKENS": 150,
        "lifelong.learners.excerpts.TOKENS_PER_TOPIC": 1000,
        "lifelong.text.tokenise._BATCH_CHARACTERS": 300,
        "pipelines.memory._LARGE_REVIEWS": 0,
        "pipelines.spool._IN_MEMORY_BYTES": 100,
        "pipelines.tasks.paging._RESIDENT_TOKENS": 100,
        "pipelines.tasks.snapshot.PRIOR_TOKENS": 2000,
    }.items():
        monkeypatch.setattr(name, value)


@settings(derandomize=True, deadline=None)
@given(st.lists(st.lists(st.integers())), st.integers(1, 5))
def test_a_spool_reads_as_a_list(pieces, batch):
    spool, expected = Spool(batch=batch), []
    for number, piece in enumerate(pieces):
        spool.extend(Spool(piece, 2) if number % 2 else iter(piece))
        expected += piece
    assert list(spool) == [spool[i] for i in range(-len(spool), 0)] == expected
    assert spool[1::3] == expected[1::3]


@pytest.mark.parametrize("model", ["lifelong", "lda", "amc"])
def test_a_large_domain_is_the_same_for_any_jobs(model, everything_is_large, any_kb, tmp_path):
    nights = [("big", reviews(500)), ("big", reviews(560)), ("small", reviews(50, seed=1))]
    other = KnowledgeBase(tmp_path / "other.db")
    for name, rows in nights:
        source = save(tmp_path / f"{name}.csv", rows)
        for kb, jobs in ((any_kb, 1), (other, 3)):
            ingest(kb, source, topics=3, sweeps=60, model=model, jobs=jobs)
    stored, again = contents(any_kb), contents(other)
    for table in ("model", "corpus_part", "review_topic"):
        assert stored[table] == again[table]
    assert len(stored["corpus_part"]) > 10
    assert check(any_kb) == []
    with any_kb.read() as connection:
        assert len(load_corpus(connection, 1, 2000).words) == pytest.approx(2000, rel=0.1)


def test_a_paged_corpus_can_go_to_a_cluster(everything_is_large):
    corpus = Corpus.of(["abcdefg"] * 200)
    sent = pickle.loads(pickle.dumps(paged(corpus)))
    assert sent.word_counts.tolist() == [200] * 7
    assert sent.document(199) == list("abcdefg")


def test_a_full_temporary_folder_is_named_and_nothing_is_stored(kb, tmp_path):
    rows = [(number, f"{text} " * 200, 5) for number, text, _ in reviews(600)]
    source, limit = save(tmp_path / "long.csv", rows), (1 << 20,) * 2
    process = start(
        *("ingest", source, "--kb", kb.path),
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, limit),
    )
    [line] = process.communicate()[1].splitlines()
    assert process.returncode == 1
    assert "long.csv: cannot write to the temporary folder" in line
    assert not kb.exists()
