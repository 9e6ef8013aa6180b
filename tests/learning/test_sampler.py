import itertools
import os
import subprocess
import sys
import threading
from collections import Counter
from math import lgamma

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from lifelong.corpus import Corpus
from lifelong.sampling.chain import Chain, promotions
from lifelong.sampling.sweep import EVERY_TOPIC
from lifelong.topics import Topics
from tests.learning.planted import planted, subjects_of


def chain_on(corpus, topics, doc_prior=0.1, word_prior=0.05, seed=0):
    return Chain(corpus, topics, doc_prior, word_prior, np.random.default_rng(seed))


def log_joint(corpus, assignments, alpha, beta):
    """ln P(words, assignments), up to a constant, straight from the model's definition."""
    in_document = Counter(zip(corpus.token_documents.tolist(), assignments, strict=True))
    in_topic = Counter(zip(corpus.words.tolist(), assignments, strict=True))
    masses = beta.sum(axis=0)
    return (
        sum(lgamma(n + alpha[k]) - lgamma(alpha[k]) for (_, k), n in in_document.items())
        + sum(lgamma(n + beta[cell]) - lgamma(beta[cell]) for cell, n in in_topic.items())
        - sum(lgamma(n + masses[k]) - lgamma(masses[k]) for k, n in Counter(assignments).items())
    )


@pytest.mark.parametrize(
    ("documents", "topics"),
    [(["aab", "bc"], 2), (["ab", "ac"], 3), (["aa"], 16), (["aa"], 17), (["ab"], 40)],
)
def test_draws_follow_the_enumerated_posterior(documents, topics):
    corpus, random, draws = Corpus.of(documents), np.random.default_rng(1), 60_000
    alpha = random.uniform(0.2, 1, topics)
    beta = random.uniform(0.2, 1, (len(corpus.vocabulary), topics))
    states = list(itertools.product(range(topics), repeat=len(corpus.words)))
    exact = np.exp([log_joint(corpus, state, alpha, beta) for state in states])
    expected = draws * exact / exact.sum()

    chain, seen = chain_on(corpus, topics, alpha, beta), Counter()
    for _ in range(draws):
        chain.run(12)
        seen[tuple(chain.assignments().tolist())] += 1
    chi_square = (np.square([seen[state] for state in states] - expected) / expected).sum()
    assert chi_square < len(states) + 5 * np.sqrt(2 * len(states))


@pytest.mark.parametrize("topics", [5, 40])
def test_blocks_settle_where_the_exact_sampler_does(topics, monkeypatch):
    corpus = planted(600, seed=0)
    alpha, beta = np.full(topics, 0.5), np.full((len(corpus.vocabulary), topics), 0.1)

    def level():
        chain, levels = chain_on(corpus, topics, alpha, beta), []
        chain.run(500)
        for _ in range(60):
            chain.run(30)
            levels.append(log_joint(corpus, chain.assignments().tolist(), alpha, beta))
        return np.mean(levels) / len(corpus.words)

    blocked = level()
    monkeypatch.setattr("lifelong.sampling.chain._MIN_BLOCKS", len(corpus.words))
    assert blocked == pytest.approx(level(), rel=0.02)


def test_planted_topics_are_recovered():
    corpus = planted(1000, seed=0)
    chain = chain_on(corpus, 5)
    chain.run(500)
    assert sorted(subjects_of(Topics.from_counts(corpus.vocabulary, chain.urn()))) == list("abcde")


@settings(derandomize=True, deadline=None, max_examples=60)
@given(
    documents=st.lists(st.text("abcdefgh", max_size=40), min_size=1, max_size=120).filter(any),
    topics=st.sampled_from([2, 15, 16, 17, 33, 200, 1000]),
    links=st.integers(0, 20),
    seed=st.integers(0, 99),
)
def test_the_urn_holds_what_the_definition_says(documents, topics, links, seed):
    corpus, random = Corpus.of(documents), np.random.default_rng(seed)
    words = len(corpus.vocabulary)
    sources, targets = random.integers(words, size=(2, links))
    where = np.where(random.random(links) < 0.5, EVERY_TOPIC, random.integers(topics, size=links))
    amounts = random.random(links)
    chain = chain_on(corpus, topics, seed=seed)
    chain.promotions = promotions(sources, targets, where, amounts)
    chain.run(7)

    balls, in_word = np.full((words, topics), 0.05), np.zeros((words, topics))
    in_document = np.zeros((len(corpus), topics))
    for d, w, k in zip(corpus.token_documents, corpus.words, chain.assignments(), strict=True):
        in_document[d, k] += 1
        in_word[w, k] += 1
        promoted = (sources == w) & ((where == k) | (where == EVERY_TOPIC))
        np.add.at(balls[:, k], targets[promoted], amounts[promoted])
    assert (chain.doc_topic == in_document).all()
    assert (chain.word_topic == in_word).all()
    np.testing.assert_allclose(chain.urn(), balls + in_word, rtol=1e-5)


def test_promotion_draws_a_word_to_its_partners_topic():
    corpus = Corpus.of([["a"] * 5] * 40 + [["b"] * 5] * 40 + [["stray"]] * 6)
    for partner in (0, 1):
        chain = chain_on(corpus, 2)
        chain.run(100)
        chain.promotions = promotions([partner], [2], [EVERY_TOPIC], [1.0])
        chain.run(100)
        assert chain.word_topic[2].argmax() == chain.word_topic[partner].argmax()


def test_the_generator_carries_on_between_runs():
    corpus = planted(300, seed=0)
    whole, pieces = (chain_on(corpus, 5, word_prior=0.125) for _ in range(2))
    whole.run(6)
    for _ in range(6):
        pieces.run(1)
    assert (whole.assignments() == pieces.assignments()).all()


def test_a_long_run_returns_to_python_where_it_can_be_stopped():
    def interrupt(sweeps):
        assert sweeps < 10**5
        raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        chain_on(planted(1000, seed=0), 15).run(10**9, interrupt)


def test_python_runs_while_the_kernel_does(monkeypatch):
    chain = chain_on(planted(1000, seed=0), 15, doc_prior=5.0)
    chain.run(1)
    monkeypatch.setattr("lifelong.sampling.chain._BATCH_WEIGHTS", 10**12)
    thread, states = threading.Thread(target=chain.run, args=(20_000,)), set()
    thread.start()
    while thread.is_alive():
        states.add(chain.doc_topic.tobytes())
    assert len(states) > 2  # holding the GIL, it would show only the first and the last


@pytest.mark.parametrize("length", [255, 256, 70_000])
def test_a_long_documents_counts_do_not_overflow(length):
    chain = chain_on(Corpus.of([["a"] * length]), 2)
    chain.assign(np.zeros(length, int))
    chain.run(3)
    assert chain.doc_topic[0].tolist() == np.bincount(chain.assignments(), minlength=2).tolist()


SAMPLE = """
import numpy as np
from lifelong.sampling.chain import Chain, sweep
from lifelong.topics import Topics
from tests.learning.planted import planted, subjects_of
corpus = planted(1000, seed=0)
chain = Chain(corpus, 20, 0.1, 0.05, np.random.default_rng(0))
chain.run(300)
found = subjects_of(Topics.from_counts(corpus.vocabulary, chain.urn()), 1)
print("".join(sorted(set(found))), sum(sweep.stats.cache_hits.values()))
"""


def sampled(request, **environment):
    return subprocess.check_output(
        [sys.executable, "-c", SAMPLE],
        cwd=request.config.rootpath,
        env=os.environ | environment,
        text=True,
    ).split()


def test_it_compiles_for_a_plain_processor_and_then_loads_from_the_cache(request, tmp_path):
    plain = {"NUMBA_CPU_NAME": "generic", "NUMBA_CACHE_DIR": str(tmp_path)}
    assert [sampled(request, **plain) for _ in range(2)] == [["abcde", "0"], ["abcde", "1"]]


def test_it_runs_where_no_cache_can_be_written(request, tmp_path):
    (tmp_path / "file").touch()
    nowhere = {
        "NUMBA_CACHE_LOCATOR_CLASSES": "UserProvidedCacheLocator",
        "NUMBA_CACHE_DIR": str(tmp_path / "file" / "cache"),
    }
    assert sampled(request, **nowhere) == ["abcde", "0"]
