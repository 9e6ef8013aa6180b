"""Corpora, word pairs and distances, each against its plain definition."""

from collections import Counter
from itertools import combinations

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from lifelong.cooccurrence import Bags, documents_holding, pair_gain
from lifelong.corpus import Corpus
from lifelong.knowledge.nearness import distances, signature
from lifelong.knowledge.vectors import nearest_neighbours, train_vectors
from lifelong.sampling.chain import NO_PROMOTIONS
from lifelong.sampling.refining import Refiner
from tests.learning.planted import planted

texts = st.lists(st.text("abcdefghij", max_size=12), min_size=1, max_size=80).filter(any)
quick = settings(derandomize=True, deadline=None, max_examples=60)


def documents(corpus):
    return ["".join(corpus.document(row)) for row in range(len(corpus))]


@quick
@given(texts, texts, st.integers(1, 5))
def test_growing_and_pruning_keep_every_row(first, second, least):
    grown = Corpus.of(first).extended(Corpus.of(second), len(first))
    assert documents(grown) == first + second
    assert grown.reviews.tolist() == list(range(len(grown)))
    counts = Counter("".join(first + second))
    kept = ["".join(word for word in text if counts[word] >= least) for text in first + second]
    assert documents(grown.pruned(least)) == kept


@quick
@given(texts, st.sampled_from([0, 0.5, 1]))
def test_pairs_are_counted_once_in_each_document(given_texts, damping):
    corpus, expected = Corpus.of(given_texts), Counter()
    for words in map(set, given_texts):
        for pair in combinations(sorted(corpus.index[word] for word in words), 2):
            expected[pair] += (len(words) - 1) ** -damping
    bags = Bags.of(corpus, damping)
    pairs = bags.pairs()
    found = dict(zip(zip(pairs.partners, pairs.words, strict=True), pairs.weights, strict=True))
    assert found == pytest.approx(dict(expected), rel=1e-4)
    assert bags.degrees == pytest.approx(2 * pairs.weights.sum() * pairs.frequencies, rel=1e-4)


def test_a_long_documents_pairs_grow_with_its_length_not_its_square():
    corpus = Corpus.of([map(str, range(20_000))])
    pairs = Bags.of(corpus, 0).pairs()
    assert len(pairs.weights) < 24 * 20_000
    assert pairs.frequencies.min() > 0


@quick
@given(texts)
def test_documents_holding_matches_a_count(given_texts):
    corpus = Corpus.of(given_texts)
    words = "abcz"
    expected = [
        [sum(a in text and b in text for text in given_texts) for a in words] for b in words
    ]
    assert documents_holding(corpus, corpus.ids_of(words)[None])[0].tolist() == expected


def test_gain_is_earned_only_by_the_right_topics():
    corpus = planted(2000, seed=0)
    pairs = Bags.of(corpus, 0).pairs()
    right = np.array([[word[0] == subject for subject in "abcde"] for word in corpus.vocabulary])
    assert pair_gain(right * 1.0, pairs) == pytest.approx(np.log(0.9 * 5.5 + 0.1), abs=0.1)
    assert pair_gain(np.random.default_rng(0).permutation(right * 1.0), pairs) < 0.005


@pytest.mark.parametrize("topics", [3, 37])
def test_a_refining_step_is_one_of_expectation_maximisation(topics):
    corpus = planted(200, seed=0)
    pairs = Bags.of(corpus, 0.5).pairs()
    start = np.random.default_rng(0).random((len(corpus.vocabulary), topics))
    refiner = Refiner(pairs, start, 0.1, NO_PROMOTIONS)
    refiner.step()

    balls = start + 0.1
    expected = balls**2 / balls.sum(axis=0) + 0.1
    for a, b, weight in zip(pairs.words, pairs.partners, pairs.weights, strict=True):
        joint = balls[a] * balls[b] / balls.sum(axis=0)
        expected[[a, b]] += weight * joint / joint.sum()
    np.testing.assert_allclose(refiner.balls, expected, rtol=1e-4)


@quick
@given(texts, texts)
def test_signatures_give_the_hellinger_distance_of_word_frequencies(first, second):
    p, q = (np.array(["".join(each).count(w) for w in "abcdefghij"]) for each in (first, second))
    expected = np.linalg.norm(np.sqrt(p / p.sum()) - np.sqrt(q / q.sum())) / np.sqrt(2)
    found = distances(signature(Corpus.of(first)), {"other": signature(Corpus.of(second))})
    assert found["other"] == pytest.approx(expected, abs=1e-3)


def test_vectors_repeat_and_find_words_of_the_same_subject():
    corpora = [planted(1500, seed) for seed in range(2)]
    vectors = train_vectors(corpora)
    assert vectors.matrix.shape == (60, 200)
    assert (train_vectors(corpora).matrix == vectors.matrix).all()
    nearest, cosines = nearest_neighbours(vectors.matrix, 5)
    assert (np.diff(cosines) <= 0).all()
    for word, row in zip(vectors.words, nearest, strict=True):
        assert word not in (others := [vectors.words[w] for w in row])
        assert {other[0] for other in others} == {word[0]}
