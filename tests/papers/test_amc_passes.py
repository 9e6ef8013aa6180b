import numpy as np
import pytest

from lifelong.corpus import Corpus
from lifelong.sampling.amc_passes import Senses, both_ways, draw_senses, evict, run_amc
from lifelong.sampling.chain import Chain


def chain_of(documents, topics):
    """Documents of (word, topic) tokens."""
    corpus = Corpus.of([word for word, _ in document] for document in documents)
    start = np.array([topic for document in documents for _, topic in document])
    chain = Chain(corpus, topics, 1.0, 0.1, np.random.default_rng(0), start)
    chain.urn()
    return corpus, chain, start


def evicted(corpus, chain, start, pairs, random):
    chain.assign(start)
    chain.urn()
    arrows, _ = both_ways(np.array([corpus.ids_of(pair) for pair in pairs]))
    evict(*chain.arguments[1:5], corpus.lengths, arrows, random)
    return chain.assignments()


@pytest.mark.parametrize(("topics", "other"), [(2, 1), (40, 33)])
def test_a_word_promotes_the_sense_that_suits_its_topic(topics, other):
    documents = [
        [("light", 0)] * 10 + [("bright", 0)] * 30 + [("weight", 0)] * 10,
        [("light", other)] * 7 + [("weight", other)] * 40,
    ]
    _, chain, _ = chain_of(documents, topics)
    arrows, _ = both_ways(np.array([[0, 1], [0, 2]]))
    alone = Senses(arrows, np.arange(5), np.arange(4), np.array([1.0, 1, 0, 0]), 0.1)
    urn, random, drawn = chain.arguments[4], np.random.default_rng(0), []
    for _ in range(500):
        draw_senses(urn, alone, random)
        drawn.append(chain.word_prior[1:, [0, other]] - 0.1)
    assert np.allclose(np.sum(drawn, axis=1), [10, 7], atol=1e-4)  # every token draws once
    assert np.mean(drawn, axis=0)[0] == pytest.approx([10 * 30.1 / 40.2, 7 * 0.1 / 40.2], abs=0.06)

    neighbours = alone._replace(
        starts=np.array([0, 2, 4, 5, 6]), members=np.array([0, 1, 0, 1, 2, 3])
    )
    draw_senses(urn, neighbours, random)
    assert np.allclose(chain.word_prior[1:, [0, other]], [10.1, 7.1])


def test_a_token_evicts_one_cannot_word_weighted_by_its_document():
    documents = [
        [("price", 0), *[("cost", 0)] * 8],
        [("colour", 0), *[("cost", 0)] * 4],
        [("colour", 0), *[("red", 2)] * 4],
        [("colour", 1)] * 5,
    ]
    corpus, chain, start = chain_of(documents, 3)
    random, moves = np.random.default_rng(0), np.zeros(len(start))
    for _ in range(2000):
        after = evicted(corpus, chain, start, [("price", "colour")], random)
        assert after[after != start].tolist() == [1]  # and "price" keeps its best topic
        moves += after != start
    assert np.flatnonzero(moves).tolist() == [9, 14]
    assert moves[9] / 2000 == pytest.approx((5 + 1) / (5 + 1 + 1 + 1), abs=0.03)


def test_an_evicted_token_is_resampled_among_likelier_topics():
    documents = [
        [("price", 0)] * 30,
        [("colour", 0), ("red", 20)],
        [("colour", 1)] * 3 + [("red", 1)],
        [("colour", 20)] * 2,
        [("red", topic) for topic in range(2, 20) for _ in range(9)],
    ]
    corpus, chain, start = chain_of(documents, 21)
    random = np.random.default_rng(0)
    new = [evicted(corpus, chain, start, [("price", "colour")], random)[30] for _ in range(2000)]
    weights = 1 * 3.1 / 4.3, 2 * 2.1 / 3.3
    assert set(new) == {1, 20}
    assert new.count(1) / 2000 == pytest.approx(weights[0] / sum(weights), abs=0.03)


@pytest.mark.parametrize("topics", [3, 16, 35])
def test_the_counts_stay_true_to_the_assignments(planted, topics):
    corpus, random = planted(0), np.random.default_rng(0)
    chain = Chain(corpus, topics, 1.0, 0.1, random)
    must, directed = both_ways(np.arange(40).reshape(-1, 2))
    senses = Senses(must, np.arange(41), np.arange(40), random.random(len(directed)), 0.1)
    cannot, _ = both_ways(np.arange(1, 59).reshape(-1, 2))
    run_amc(chain, 50, corpus.lengths, senses, cannot, random, lambda sweeps: None)
    recounted = Chain(corpus, topics, 1.0, 0.1, random, chain.assignments())
    assert np.array_equal(chain.word_topic, recounted.word_topic)
    assert np.array_equal(chain.doc_topic, recounted.doc_topic)
