"""The sparse miners against the papers' rules, spelled out with sets and loops."""

from itertools import combinations
from math import ceil, log

import numpy as np
import pytest

from lifelong.corpus import Corpus
from lifelong.knowledge import amc_links, matching
from lifelong.knowledge.cluster_links import ClusterMiner
from lifelong.knowledge.prior_topics import PriorTopics, current_topics, link_strengths, top_ids
from lifelong.knowledge.records import PriorDomain
from lifelong.sampling.amc_passes import both_ways
from lifelong.topics import Topics

WORDS = tuple(f"w{number}" for number in range(150))
KNOWN = 140
"""The current domain lacks the last words."""


class World:
    """Twenty-four domains whose topics are noisy copies of eight themes."""

    def __init__(self, seed):
        random = np.random.default_rng(seed)
        themes = random.gamma(0.15, size=(len(WORDS), 8))

        def noisy():
            return themes * random.gamma(1.5, size=themes.shape) + 1e-4

        documents = (random.choice(WORDS[:KNOWN], 9).tolist() for _ in range(300))
        self.corpus = Corpus.of(documents).onto(WORDS[:KNOWN])
        self.urn = noisy()[:KNOWN].astype(np.float32)
        self.domains = [Topics.from_counts(WORDS, noisy()) for _ in range(24)]
        priors = [PriorDomain(str(i), 0.5, self.corpus, t) for i, t in enumerate(self.domains)]
        self.priors = PriorTopics.of(priors, self.corpus)
        self.topics = [top(row) for domain in self.domains for row in domain.topic_word]
        self.current = [top(column) for column in self.urn.T]

    def support(self, *words, among=None):
        topics = self.topics if among is None else among
        return sum(all(word in topic for word in words) for topic in topics)


def top(weights):
    kept = {w: float(weights[w]) for w in np.argsort(-weights)[:15].tolist() if w < KNOWN}
    return {w: weight / sum(kept.values()) for w, weight in kept.items()}


def divergence(p, q):
    both = ((p.get(w, 1e-6), q.get(w, 1e-6)) for w in p.keys() | q.keys())
    return sum((a - b) * log(a / b) for a, b in both) / 2


def hellinger(p, q):
    gaps = (p.get(w, 0) ** 0.5 - q.get(w, 0) ** 0.5 for w in p.keys() | q.keys())
    return (sum(gap**2 for gap in gaps) / 2) ** 0.5


def as_set(pairs):
    return set(map(tuple, pairs.tolist()))


@pytest.fixture(scope="module", params=range(2))
def world(request):
    return World(request.param)


@pytest.mark.parametrize(
    ("matcher", "measure", "limit"),
    [(matching.by_divergence, divergence, 7), (matching.by_distance, hellinger, 0.8)],
)
def test_prior_topics_go_to_the_nearest_current_one(world, matcher, measure, limit):
    world.urn, kept = world.urn[:, :5], world.urn  # three themes are left without a topic
    clusters = matcher(world.priors.weights, current_topics(world.urn))
    world.urn = kept
    far = np.array([[measure(p, q) for q in world.current[:5]] for p in world.topics])
    assert clusters.tolist() == np.where(far.min(axis=1) <= limit, far.argmin(axis=1), -1).tolist()
    assert 0 < (clusters < 0).sum() < len(clusters)


def test_ltm_links_are_the_frequent_pairs_of_each_cluster(world):
    clusters = matching.by_divergence(world.priors.weights, current_topics(world.urn))
    expected = set()
    for row in range(8):
        members = [topic for topic, at in zip(world.topics, clusters, strict=True) if at == row]
        least = max(4, ceil(len(members) * 2 / 5))
        pairs = {pair for topic in members for pair in combinations(sorted(topic), 2)}
        expected |= {(row, *pair) for pair in pairs if world.support(*pair, among=members) >= least}
    miner = ClusterMiner.of(world.priors, world.corpus, ())
    rows, linked = miner.mine(clusters, 8)
    assert as_set(np.column_stack([rows, miner.pairs[linked]])) == expected != set()


def test_amc_must_links_follow_multiple_minimum_supports(world):
    support = [world.support(word) for word in range(KNOWN)]
    least = [max(4, ceil(count * 35 / 100)) for count in support]
    expected = {
        (a, b)
        for a, b in combinations(range(KNOWN), 2)
        if abs(support[a] - support[b]) <= 0.08 * len(world.topics)
        and world.support(a, b) >= min(least[a], least[b])
    }
    assert as_set(amc_links.must_pairs(world.priors)) == expected != set()


def test_links_share_a_sense_when_their_topics_overlap(world):
    _, arrows = both_ways(amc_links.must_pairs(world.priors))
    found = amc_links.same_sense(world.priors, arrows).toarray()
    assert not found[arrows[:, :1] != arrows[:, 0]].any()
    verdicts = set()
    for i, j in np.argwhere(arrows[:, :1] == arrows[:, 0])[::7]:
        (word, a), b = arrows[i], arrows[j, 1]
        overlap = world.support(word, a, b) / max(world.support(word, a), world.support(word, b))
        assert found[i, j] == (overlap > 0.17)
        verdicts.add(overlap > 0.17)
    assert verdicts == {True, False}


def test_cannot_links_are_top_pairs_that_domains_keep_apart(world):
    words = top_ids(world.urn + np.roll(world.urn, 1, axis=1))
    domains = [world.topics[start : start + 8] for start in range(0, len(world.topics), 8)]
    expected = set()
    for a, b in {pair for row in words.tolist() for pair in combinations(sorted(row), 2)}:
        present = [d for d in domains if world.support(a, among=d) and world.support(b, among=d)]
        apart = sum(not world.support(a, b, among=domain) for domain in present)
        if apart >= 10 and 5 * apart >= 4 * len(present):
            expected.add((a, b))
    assert as_set(amc_links.cannot_pairs(world.priors, words)) == expected != set()


def test_a_links_strength_is_its_smoothed_pmi_or_nothing():
    corpus = Corpus.of([["a", "b", "b"], ["a", "b"], [], *[["c"]] * 5, ["a", "c"]])
    strengths = link_strengths(corpus, np.array([[0, 1], [0, 2]]))
    assert strengths == pytest.approx([log(3 * 8 / (4 * 3)), 0])
