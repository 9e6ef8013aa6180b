"""The Gibbs kernel.

A token of word w in document d takes topic k with weight (n_dk + α_k) · m_kw / m_k, its own
count removed, where m_kw is n_kw plus the urn's other balls: the word prior and promotions.

One token's draw is a long chain of dependent instructions, so tokens go in blocks: all of a block
are drawn from the same counts, side by side in the processor, and then those that moved are
applied. A block of one is the exact sampler.

Topic k lies in lane k % 16 of a row. A token draws a lane, and above 16 topics then a topic
within that lane.
"""

from typing import Any, NamedTuple

import numpy as np
from numba import float32, int32, uint32, uint64

from lifelong.arrays import Floats, Ints
from lifelong.sampling.compiling import inlined, kernel
from lifelong.sampling.lanes import (
    LANES,
    draw_from_rows,
    gather,
    lane_numbers,
    lane_rows,
    load,
    load_counts,
    lowest_bit,
    prefetch,
    splat,
    store,
    unequal_bits,
    where_at_most,
    where_equal,
)

MAX_BLOCK = 64
EVERY_TOPIC = -1
_CACHED_BYTES = 1 << 20
"""Counts that take more than this are fetched a block ahead."""


class Tokens(NamedTuple):
    """In the order of visiting, then `MAX_BLOCK` more, which are only read."""

    documents: Ints
    words: Ints
    topics: Floats
    """float32, to be compared with lane numbers."""


class Documents(NamedTuple):
    """The document side of the weights, from `lane_rows`."""

    counts: Ints
    """A row for each document, of the narrowest unsigned type that can hold the longest."""
    prior: Floats


class Urn(NamedTuple):
    """The word side of the weights, from `lane_rows`: a row for each word."""

    counts: Floats
    prior: Floats
    added: Floats
    """The prior and the promoted balls."""
    balls: Floats
    """`counts + added`. A sweep updates this alone, and `recount` recovers `counts`."""
    masses: Floats
    """One row: each topic's balls when the urn was filled."""


class Promotions(NamedTuple):
    """Each token of `sources[i]` in `topics[i]` adds `amounts[i]` balls of `targets[i]` there."""

    sources: Ints
    targets: Ints
    topics: Ints
    """A topic, or `EVERY_TOPIC`."""
    amounts: Floats


class Scratch(NamedTuple):
    """Working rows, with a value for each topic or for each token of a block."""

    gained: Floats
    """Tokens since the urn was filled. Apart from `masses`, so that adding one stays exact."""
    inverse: Floats
    """1 / m_k."""
    inverse_without: Floats
    """1 / (m_k - 1), for a token's own topic."""
    uniforms: Floats
    drawn: Floats
    rests: Floats
    """How far into its lane each draw fell."""
    origins: Floats
    """The sum up to topic k, if that is in the token's drawn lane, lies at this offset + 4k."""
    firsts: Floats
    """The offset of each token's first chunk in `sums`."""
    sums: Floats
    """Each token's weights, summed along each lane. Four tokens' chunks alternate, in the order
    in which they are written."""

    @classmethod
    def empty(cls, topics: int) -> "Scratch":
        sums, tokens = lane_rows(MAX_BLOCK, topics), np.arange(MAX_BLOCK)
        scratch = cls._make([*lane_rows(3, topics), *lane_rows(5, MAX_BLOCK), sums])
        scratch.firsts[:] = tokens // 4 * 4 * sums.shape[1] + tokens % 4 * LANES
        return scratch


@kernel
def fill_urn(urn: Urn, promotions: Promotions) -> None:
    """Rebuild the balls from the counts. Promotion is linear in them: one sparse product."""
    counts, prior, added, balls, masses = urn
    width = len(masses)
    for at in range(0, counts.size, LANES):
        store(added, at, load(prior, at))
    for i in range(len(promotions.amounts)):
        source, target, topic = promotions.sources[i], promotions.targets[i], promotions.topics[i]
        if topic != EVERY_TOPIC:
            added[target, topic] += promotions.amounts[i] * counts[source, topic]
            continue
        for chunk in range(0, width, LANES):
            promoted = splat(promotions.amounts[i]) * load(counts, source * width + chunk)
            store(added, target * width + chunk, load(added, target * width + chunk) + promoted)
    for chunk in range(0, width, LANES):
        mass = splat(0.0)
        for at in range(chunk, counts.size, width):
            filled = load(counts, at) + load(added, at)
            store(balls, at, filled)
            mass = mass + filled
        store(masses, chunk, mass)


@kernel
def recount(urn: Urn) -> None:
    counts, added, balls = urn.counts.flat, urn.added.flat, urn.balls.flat
    for i in range(urn.counts.size):
        counts[i] = np.rint(balls[i] - added[i])


@kernel
def sweep(
    sweeps: int,
    block: int,
    topics: int,
    tokens: Tokens,
    documents: Documents,
    urn: Urn,
    promotions: Promotions,
    scratch: Scratch,
    counter: Ints,
) -> None:
    """Resample the tokens `sweeps` times, between the caller's `fill_urn` and `recount`.

    `counter` is the generator's state, carried onward.
    """
    size, width = len(tokens.words) - MAX_BLOCK, len(urn.masses)
    uncached = documents.counts.nbytes + urn.balls.nbytes > _CACHED_BYTES
    for done in range(sweeps):
        if done and len(promotions.amounts):
            recount(urn)
            fill_urn(urn, promotions)
            scratch.gained[:] = 0
        for start in range(0, size, block):
            count = min(block, size - start)
            if uncached:
                _fetch_rows(start + count, tokens, documents.counts, urn.balls, width)
            _invert_masses(urn.masses, scratch)
            _fill_uniforms(scratch.uniforms, counter)
            if width == LANES:  # as a constant, which removes the inner loop
                _weigh(LANES, start, count, tokens, documents, urn.balls, scratch)
            else:
                _weigh(width, start, count, tokens, documents, urn.balls, scratch)
            _draw(width, topics, count, scratch)
            _apply(start, count, tokens, documents.counts, urn.balls, scratch)


@inlined
def _fetch_rows(start: int, tokens: Tokens, doc_topic: Ints, balls: Floats, width: int) -> None:
    for position in range(start, start + MAX_BLOCK):
        doc_row, word_row, _ = _token(tokens, position, width)
        prefetch(doc_topic, doc_row)
        prefetch(balls, word_row)


@inlined
def _invert_masses(masses: Floats, scratch: Scratch) -> None:
    one = splat(1.0)
    for chunk in range(0, len(masses), LANES):
        mass = load(masses, chunk) + load(scratch.gained, chunk)
        store(scratch.inverse, chunk, one / mass)
        store(scratch.inverse_without, chunk, one / (mass - one))


@inlined
def _fill_uniforms(uniforms: Floats, counter: Ints) -> None:
    """SplitMix64, whose outputs depend only on the counter and so vectorise."""
    state, step = counter[0], uint64(0x9E3779B97F4A7C15)
    for i in range(MAX_BLOCK):
        bits = state + uint64(i) * step
        bits = (bits ^ (bits >> uint64(30))) * uint64(0xBF58476D1CE4E5B9)
        bits = (bits ^ (bits >> uint64(27))) * uint64(0x94D049BB133111EB)
        uniforms[i] = float32(int32(bits >> uint64(40))) * float32(2.0**-24)
    counter[0] = state + uint64(MAX_BLOCK) * step


@inlined
def _weigh(
    width: int,
    start: int,
    count: int,
    tokens: Tokens,
    documents: Documents,
    balls: Floats,
    scratch: Scratch,
) -> None:
    """Fill `scratch.sums`, four tokens abreast so that no sum waits for its last addition."""
    for i in range(0, count, 4):
        a, b = _token(tokens, start + i, width), _token(tokens, start + i + 1, width)
        c, d = _token(tokens, start + i + 2, width), _token(tokens, start + i + 3, width)
        sum_a = sum_b = sum_c = sum_d = splat(-0.0)
        numbers = lane_numbers()
        for chunk in range(0, width, LANES):
            inverses = load(scratch.inverse, chunk), load(scratch.inverse_without, chunk)
            shared = chunk, numbers, load(documents.prior, chunk), inverses
            sum_a = sum_a + _weights(a, shared, documents.counts, balls)
            sum_b = sum_b + _weights(b, shared, documents.counts, balls)
            sum_c = sum_c + _weights(c, shared, documents.counts, balls)
            sum_d = sum_d + _weights(d, shared, documents.counts, balls)
            at = i * width + 4 * chunk
            store(scratch.sums, at, sum_a)
            store(scratch.sums, at + LANES, sum_b)
            store(scratch.sums, at + 2 * LANES, sum_c)
            store(scratch.sums, at + 3 * LANES, sum_d)
            numbers = numbers + splat(LANES)


@inlined
def _token(tokens: Tokens, position: int, width: int) -> Any:
    at = uint64(position)  # unsigned, to spare numba's check for negative indices
    return tokens.documents[at] * width, tokens.words[at] * width, splat(tokens.topics[at])


@inlined
def _weights(token: Any, shared: Any, doc_topic: Ints, urn_balls: Floats) -> Any:
    """One token's weights for sixteen topics, with its own count removed."""
    doc_row, word_row, own = token
    chunk, numbers, prior, (inverse, inverse_without) = shared
    in_document, balls = load_counts(doc_topic, doc_row + chunk), load(urn_balls, word_row + chunk)
    return (
        (where_equal(numbers, own, in_document - splat(1.0), in_document) + prior)
        * where_equal(numbers, own, balls - splat(1.0), balls)
        * where_equal(numbers, own, inverse_without, inverse)
    )


@inlined
def _draw(width: int, topics: int, count: int, scratch: Scratch) -> None:
    """Fill `scratch.drawn`, sixteen tokens at a time: a lane, then a binary search along it."""
    for group in range(0, count, LANES):
        last_chunk, uniforms = group * width + 4 * (width - LANES), load(scratch.uniforms, group)
        lanes, rests = draw_from_rows(scratch.sums, last_chunk, 4 * width, uniforms)
        store(scratch.drawn, group, lanes)
        store(scratch.rests, group, rests)
        store(scratch.origins, group, load(scratch.firsts, group) - splat(3) * lanes)
    chunks = width // LANES
    while chunks > 1:
        half = chunks // 2
        for group in range(0, count, LANES):
            drawn = load(scratch.drawn, group)
            further = drawn + splat(half * LANES)
            before = load(scratch.origins, group) + splat(4) * (further - splat(LANES))
            bounds = gather(scratch.sums, before)
            further = where_at_most(further, splat(topics - 1), further, drawn)  # never padding
            rests = load(scratch.rests, group)
            store(scratch.drawn, group, where_at_most(bounds, rests, further, drawn))
        chunks -= half


@inlined
def _apply(
    start: int, count: int, tokens: Tokens, doc_topic: Ints, balls: Floats, scratch: Scratch
) -> None:
    """Move the tokens that drew another topic. Most stay, and cost nothing here."""
    movers = uint64(0)
    for group in range(0, count, LANES):
        moved = unequal_bits(load(scratch.drawn, group), load(tokens.topics, start + group))
        movers |= moved << uint64(group)
    movers &= ~uint64(0) >> uint64(MAX_BLOCK - count)
    while movers:
        i = lowest_bit(movers)
        movers &= movers - uint64(1)
        at = uint64(start) + i
        document, word = tokens.documents[at], tokens.words[at]
        old, new = uint32(tokens.topics[at]), uint32(scratch.drawn[i])
        tokens.topics[at] = scratch.drawn[i]
        doc_topic[document, old] -= 1
        doc_topic[document, new] += 1
        balls[word, old] -= 1
        balls[word, new] += 1
        scratch.gained[old] -= 1
        scratch.gained[new] += 1
