"""Expectation-maximisation of topics on word pairs, with the sampler's urn.

A pair of words is drawn from one topic: P(w, w′) = Σ_k m_kw · m_kw′ / m_k, up to a constant. A
sentence is too short to have a topic mixture worth estimating, and this model needs none.
"""

import numpy as np
from numba import uint64

from lifelong.arrays import Floats, Ints
from lifelong.cooccurrence import Pairs
from lifelong.sampling.chain import empty_urn
from lifelong.sampling.compiling import inlined, kernel
from lifelong.sampling.lanes import LANES, lane_rows, load, splat, store, total
from lifelong.sampling.sweep import Promotions, fill_urn


class Refiner:
    """`balls` (V, K) is the estimate, which the caller may adjust between steps."""

    def __init__(
        self, pairs: Pairs, start: Floats, word_prior: Floats, promotions: Promotions
    ) -> None:
        words, topics = start.shape
        self.promotions = promotions
        self._pairs = pairs
        self._urn = empty_urn(words, topics)
        self._urn.prior[:, :topics] = word_prior
        self._given_topic = lane_rows(words, topics)
        self._inverse = lane_rows(1, topics)[0]
        self.counts = self._urn.counts[:, :topics]
        self.balls = self._urn.balls[:, :topics]
        self.counts[:] = start
        fill_urn(self._urn, promotions)

    def step(self) -> None:
        pairs, urn, topics = self._pairs, self._urn, self.balls.shape[1]
        self._inverse[:topics] = 1 / urn.masses[:topics]
        given_topic = np.multiply(urn.balls, self._inverse, out=self._given_topic)
        # A word's pairs with itself are unobserved, not absent: count those expected.
        np.multiply(given_topic, urn.balls, out=urn.counts)
        _expect(pairs.starts, pairs.partners, pairs.weights, urn.balls, given_topic, urn.counts)
        fill_urn(urn, self.promotions)


@kernel
def _expect(
    starts: Ints,
    partners: Ints,
    weights: Floats,
    balls: Floats,
    given_topic: Floats,
    counts: Floats,
) -> None:
    """Share each pair's weight among the topics, and add it to both words' counts."""
    width = balls.shape[1]
    if width == LANES:  # as a constant, which removes the inner loops
        _share(LANES, starts, partners, weights, balls, given_topic, counts)
    else:
        _share(width, starts, partners, weights, balls, given_topic, counts)


@inlined
def _share(
    width: int,
    starts: Ints,
    partners: Ints,
    weights: Floats,
    balls: Floats,
    given_topic: Floats,
    counts: Floats,
) -> None:
    for word in range(len(starts) - 1):
        # The word's first sixteen topics stay in registers, so that no sum waits for memory.
        row = word * width
        own, gained = load(given_topic, row), splat(0.0)
        for entry in range(uint64(starts[word]), uint64(starts[word + 1])):
            other = partners[entry] * width
            joint = first = own * load(balls, other)
            for chunk in range(LANES, width, LANES):
                joint = joint + load(given_topic, row + chunk) * load(balls, other + chunk)
            scale = splat(weights[entry]) / total(joint)
            gained = gained + first * scale
            store(counts, other, load(counts, other) + first * scale)
            for chunk in range(LANES, width, LANES):
                shares = load(given_topic, row + chunk) * load(balls, other + chunk) * scale
                store(counts, row + chunk, load(counts, row + chunk) + shares)
                store(counts, other + chunk, load(counts, other + chunk) + shares)
        store(counts, row, load(counts, row) + gained)
