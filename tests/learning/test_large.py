"""What only a large domain meets, with the thresholds lowered."""

from dataclasses import replace
from unittest.mock import patch

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from lifelong.corpus import Corpus
from lifelong.learners.excerpts import excerpt
from lifelong.learners.learn import learn
from lifelong.learners.task import Task
from lifelong.mentions import find_mentions, reviews_using
from lifelong.sampling import settling
from lifelong.sampling.chain import Chain, promotions
from lifelong.sampling.shards import shard_count, visiting_order
from lifelong.sampling.sweep import EVERY_TOPIC
from lifelong.settings import Settings
from tests.learning.planted import planted, sentences, subjects_of
from tests.learning.test_sampler import log_joint

quick = settings(derandomize=True, deadline=None, max_examples=60)
texts = st.lists(st.text("abcdefgh", max_size=12), min_size=1, max_size=80).filter(any)
FIVE = Settings(topics=5)


@pytest.fixture
def small_cells(monkeypatch):
    monkeypatch.setattr("lifelong.sampling.shards._CELL_TOKENS", 400)
    monkeypatch.setattr("lifelong.sampling.shards._DEALT_DOCUMENTS", 8)


@pytest.fixture
def small_excerpts(monkeypatch):
    monkeypatch.setattr("lifelong.learners.excerpts.TOKENS_PER_TOPIC", 600)
    monkeypatch.setattr("lifelong.corpus.PART_TOKENS", 1000)


@quick
@given(texts, st.sampled_from([2, 4, 16]), st.sampled_from([1, 3, 64]))
def test_a_rounds_cells_share_no_row_and_every_token_is_visited(documents, shards, streams):
    corpus = Corpus.of(documents * 30)
    order, bounds = visiting_order(corpus, shards, streams)
    assert sorted(order) == list(range(len(corpus.words)))
    cells = np.split(order, bounds[1:-1])
    for first in range(0, len(cells), shards):
        for rows in (corpus.words, corpus.token_documents):
            used = [set(rows[cell].tolist()) for cell in cells[first : first + shards]]
            assert sum(map(len, used)) == len(set().union(*used))


@pytest.mark.parametrize("topics", [5, 40])
def test_threads_change_nothing_and_the_counts_hold(topics, small_cells):
    corpus, found = planted(2000, seed=0), []
    assert shard_count(len(corpus.words)) == 4
    for threads in (1, 2, 3, 9):
        chain = Chain(corpus, topics, 0.1, 0.05, np.random.default_rng(0), threads=threads)
        chain.promotions = promotions([0], [1], [EVERY_TOPIC], [0.3])
        chain.run(45)
        found.append(chain.assignments().tolist())
    assert found[1:] == found[:-1]
    recounted = Chain(corpus, topics, 0.1, 0.05, np.random.default_rng(0), chain.assignments())
    assert (chain.word_topic == recounted.word_topic).all()
    assert (chain.doc_topic == recounted.doc_topic).all()


def test_shards_settle_where_one_does(request):
    corpus = planted(2000, seed=0)
    alpha, beta = np.full(8, 0.5), np.full((len(corpus.vocabulary), 8), 0.1)

    def level():
        chain, levels = Chain(corpus, 8, alpha, beta, np.random.default_rng(0)), []
        chain.run(400)
        for _ in range(20):
            chain.run(20)
            levels.append(log_joint(corpus, chain.assignments().tolist(), alpha, beta))
        return np.mean(levels)

    whole = level()
    request.getfixturevalue("small_cells")
    assert level() == pytest.approx(whole, rel=0.02)


def test_sweeping_stops_once_the_chain_has_settled(monkeypatch):
    task = Task(planted(3000, seed=0), FIVE)
    assert learn(task).sweeps == 2 * settling.MOST_SWEEPS
    monkeypatch.setattr(settling, "_LEAST_DRAWS", 0)
    result = learn(task)
    assert 40 < result.sweeps < settling.MOST_SWEEPS
    assert sorted(subjects_of(result.topics)) == list("abcde")


def test_a_word_outside_the_excerpt_joins_the_topic_of_its_documents(small_excerpts):
    documents = sentences(4000, seed=0)
    for number, document in enumerate(documents[:200]):
        document.append(f"{document[0][0]}-rare{number}")
    corpus = Corpus.of(documents)
    assert not any("rare" in word for word in excerpt(corpus, 5).vocabulary)
    topics = learn(Task(corpus, FIVE)).topics
    assert topics.vocabulary == corpus.vocabulary
    homes = np.array(subjects_of(topics))[topics.given_word.argmax(axis=1)]
    assert homes.tolist() == [word[0] for word in corpus.vocabulary]


def test_a_small_new_subject_survives_the_excerpt(small_excerpts):
    old = planted(8000, seed=0)
    grown = old.extended(planted(25, seed=1, subjects="z", words=5), len(old))
    first = learn(Task(old, FIVE))
    result = learn(Task(grown, FIVE, previous=first.topics, known_documents=len(old)))
    assert sorted(subjects_of(result.topics)) == list("abcdez")
    assert len(result.continues) == 5


@quick
@given(texts, st.integers(1, 30), st.integers(1, 4))
def test_parts_keep_reviews_whole_and_join_up_again(documents, size, per_review):
    corpus = Corpus.of(documents, [row // per_review for row in range(len(documents))])
    with patch("lifelong.corpus.PART_TOKENS", size):
        parts, pruned = list(corpus.parts()), replace(corpus).pruned(3)
    assert sum(len(set(part.reviews)) for part in parts) == len(set(corpus.reviews))
    for ours, expected in (
        (Corpus.joined(corpus.vocabulary, parts), corpus),
        (pruned, corpus.pruned(3)),
    ):
        for name in ("words", "starts", "reviews"):
            assert getattr(ours, name).tolist() == getattr(expected, name).tolist()


def test_mentions_do_not_depend_on_the_parts(monkeypatch):
    corpus = Corpus.of(sentences(900, seed=0), [row // 3 for row in range(900)])
    topics, groups = learn(Task(corpus, FIVE)).topics, [["a1", "b7"], ["c11", "unknown"]]
    whole, using = find_mentions(corpus, topics), reviews_using(corpus, groups)
    monkeypatch.setattr("lifelong.corpus.PART_TOKENS", 100)
    assert (reviews_using(corpus, groups) == using).all()
    for ours, expected in zip(find_mentions(corpus, topics), whole, strict=True):
        for name, value in vars(expected).items():
            np.testing.assert_allclose(getattr(ours, name), value, rtol=1e-5)
