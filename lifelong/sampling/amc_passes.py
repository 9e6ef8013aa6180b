"""AMC's two steps between sweeps: moving cannot-words out, and drawing word senses.

The paper takes both as each token lands. Here they are taken for all of a sweep's tokens at once,
sixteen topics abreast, which keeps the sweep itself in vector code.
"""

from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np
from numba import uint32

from lifelong.arrays import Floats, Ints
from lifelong.sampling.chain import Chain
from lifelong.sampling.compiling import allocating_kernel, inlined
from lifelong.sampling.lanes import LANES, load, load_counts, splat, store, where_at_most
from lifelong.sampling.sweep import MAX_BLOCK, Documents, Tokens, Urn, fill_urn, recount, sweep

_BATCH_WEIGHTS = 50_000_000
"""Topic weights computed between returns to Python."""
_ROUNDER = 1.5 * 2**23
"""Adding this to a float32 and taking it away again rounds to a whole number."""


class Arrows(NamedTuple):
    """Links in both directions. Those from `sources[s]` are `starts[s] : starts[s + 1]`."""

    sources: Ints
    starts: Ints
    targets: Ints


class Senses(NamedTuple):
    """Drawing arrow a promotes along the arrows `members[starts[a] : starts[a + 1]]`."""

    arrows: Arrows
    starts: Ints
    members: Ints
    amounts: Floats
    """The balls that each arrow adds."""
    word_prior: float
    """β, to which they are added."""


class _Evictions(NamedTuple):
    """Each array has a row for each word, of which only the cannot-words' are used."""

    likelihood: Floats
    """P(w|k)."""
    wanted: Floats
    """The tokens that are still to go."""
    left: Floats
    """The tokens that are still to be considered."""
    weight_left: Floats
    """Their weights, summed."""


def both_ways(pairs: Ints) -> tuple[Arrows, Ints]:
    """The arrows of (L, 2) links, and the same as (2L, 2) pairs of source and target."""
    directed = np.unique(np.concatenate([pairs, pairs[:, ::-1]]).astype(np.int64), axis=0)
    sources, starts = np.unique(directed[:, 0], return_index=True)
    return Arrows(sources, np.append(starts, len(directed)), directed[:, 1].copy()), directed


def run_amc(
    chain: Chain,
    sweeps: int,
    lengths: Ints,
    senses: Senses,
    cannot: Arrows,
    random: np.random.Generator,
    report: Callable[[int], None],
) -> None:
    """Like `Chain.run`, with both steps after every sweep. `lengths` are the documents'."""
    batch = max(1, _BATCH_WEIGHTS // (int(lengths.sum()) * max(chain.topics, LANES)))
    for done in range(0, sweeps, batch):
        size = min(batch, sweeps - done)
        _sweep_with_links(size, chain.arguments, lengths, senses, cannot, random)
        report(size)


@allocating_kernel
def _sweep_with_links(
    sweeps: int,
    arguments: Any,
    lengths: Ints,
    senses: Senses,
    cannot: Arrows,
    random: np.random.Generator,
) -> None:
    topics, tokens, documents, urn, promotions, scratch = arguments[1:7]
    for _ in range(sweeps):
        fill_urn(urn, promotions)
        scratch.gained[:] = 0
        sweep(1, *arguments)
        recount(urn)
        if len(cannot.sources):
            evict(topics, tokens, documents, urn, lengths, cannot, random)
        draw_senses(urn, senses, random)


@allocating_kernel
def draw_senses(urn: Urn, senses: Senses, random: np.random.Generator) -> None:
    """Set each linked word's prior to β plus the balls that other words' senses promote.

    A token of w in topic k draws an arrow w → w′ in proportion to P(w′|k). The tokens of one word
    and topic draw at even steps from one uniform, so the cost does not grow with their number.
    """
    width, (sources, starts, targets) = len(urn.masses), senses.arrows
    for source in sources:
        for chunk in range(0, width, LANES):
            store(urn.prior, source * width + chunk, splat(senses.word_prior))
    for s, source in enumerate(sources):
        offset = splat(0.999 * (random.random() - 0.5))  # short of a half, which may round away
        for chunk in range(0, width, LANES):
            total = splat(0.0)
            for arrow in range(starts[s], starts[s + 1]):
                total = total + load(urn.balls, targets[arrow] * width + chunk)
            step = load(urn.counts, source * width + chunk) / total
            reach, drawn = offset, splat(0.0)
            for arrow in range(starts[s], starts[s + 1]):
                reach = reach + step * load(urn.balls, targets[arrow] * width + chunk)
                reached = reach + splat(_ROUNDER) - splat(_ROUNDER)
                hits, drawn = reached - drawn, reached
                for member in range(senses.starts[arrow], senses.starts[arrow + 1]):
                    along = senses.members[member]
                    at = targets[along] * width + chunk
                    store(urn.prior, at, load(urn.prior, at) + hits * splat(senses.amounts[along]))


@allocating_kernel
def evict(
    topics: int,
    tokens: Tokens,
    documents: Documents,
    urn: Urn,
    lengths: Ints,
    cannot: Arrows,
    random: np.random.Generator,
) -> None:
    """For each token in a topic, move out one token of each word that it cannot be with.

    The token to go is chosen in proportion to the topic's weight in its document, and is resampled
    among the topics where its word is likelier. From its word's best topic none goes.
    """
    likelihood, wanted, left, weight_left = _demands(topics, urn, cannot)
    size, width = len(tokens.words) - MAX_BLOCK, len(urn.masses)
    exposed, found = np.empty(size, np.uint32), 0
    for position in range(size):
        exposed[found] = position
        found += wanted[tokens.words[position], uint32(tokens.topics[position])] > 0

    weights, prior_sum = np.empty(found), documents.prior.sum()
    for i in range(found):
        document, word, old = _token(tokens, exposed[i])
        in_document = documents.counts[document, old] + documents.prior[old]
        weights[i] = in_document / (lengths[document] + prior_sum)
        left[word, old] += 1
        weight_left[word, old] += weights[i]

    choices = np.empty(width, np.float32)
    for i in range(found):
        document, word, old = _token(tokens, exposed[i])
        demand = wanted[word, old]
        if demand >= left[word, old] or (
            demand > 0 and random.random() * weight_left[word, old] < demand * weights[i]
        ):
            own = splat(likelihood[word, old])
            for chunk in range(0, width, LANES):
                likely = load(likelihood, word * width + chunk)
                present = load_counts(documents.counts, document * width + chunk)
                weight = (present + load(documents.prior, chunk)) * likely
                store(choices, chunk, where_at_most(likely, own, splat(0.0), weight))
            new = _draw(choices, topics, random.random())
            tokens.topics[exposed[i]] = new
            documents.counts[document, old] -= 1
            documents.counts[document, new] += 1
            urn.counts[word, old] -= 1
            urn.counts[word, new] += 1
            wanted[word, old] -= 1
        left[word, old] -= 1
        weight_left[word, old] -= weights[i]


@inlined
def _token(tokens: Tokens, position: int) -> Any:
    return tokens.documents[position], tokens.words[position], uint32(tokens.topics[position])


@allocating_kernel
def _demands(topics: int, urn: Urn, cannot: Arrows) -> _Evictions:
    rows = np.zeros((4, *urn.counts.shape), np.float32)
    likelihood, wanted = rows[0], rows[1]
    width, (sources, starts, targets) = len(urn.masses), cannot
    for chunk in range(0, width, LANES):
        mass = splat(0.0)
        for at in range(chunk, urn.balls.size, width):
            mass = mass + load(urn.balls, at)
        for source in sources:
            at = source * width + chunk
            store(likelihood, at, load(urn.balls, at) / mass)
    for s, source in enumerate(sources):
        best = likelihood[source, 0]
        for topic in range(topics):
            best = max(best, likelihood[source, topic])
        for chunk in range(0, width, LANES):
            at, demand = source * width + chunk, splat(0.0)
            for arrow in range(starts[s], starts[s + 1]):
                demand = demand + load(urn.counts, targets[arrow] * width + chunk)
            store(wanted, at, where_at_most(splat(best), load(likelihood, at), splat(0.0), demand))
    return _Evictions(likelihood, wanted, rows[2], rows[3])


@inlined
def _draw(weights: Floats, count: int, uniform: float) -> int:
    """Overwrites the weights with their running sums. Free of branches, which would be guesses."""
    total = np.float32(0)
    for i in range(count):
        total += weights[i]
        weights[i] = total
    point, drawn = uniform * total, 0
    for i in range(count - 1):
        drawn += weights[i] <= point
    return drawn
