"""AMC's two steps between sweeps: drawing word senses, and moving cannot-words out.

The paper takes both as each token lands. Here they are taken for all of a sweep's tokens at once,
which keeps the sweep itself in vector code. Both take their random numbers ready-made.
"""

from typing import NamedTuple

import numpy as np

from lifelong.arrays import Floats, Ints
from lifelong.sampling.compiling import inlined, kernel
from lifelong.sampling.sweep import Tokens


class Arrows(NamedTuple):
    """Links in both directions. Those from `sources[s]` are `starts[s] : starts[s + 1]`."""

    sources: Ints
    starts: Ints
    targets: Ints


class Senses(NamedTuple):
    """Drawing arrow a promotes along the arrows `members[starts[a] : starts[a + 1]]`."""

    starts: Ints
    members: Ints
    amounts: Floats
    """The balls that each arrow adds."""


class Counts(NamedTuple):
    """A chain's live arrays."""

    doc_topic: Ints
    doc_prior: Floats
    word_topic: Floats
    word_prior: Floats


def both_ways(pairs: Ints) -> tuple[Arrows, Ints]:
    """The arrows of (L, 2) links, and the same as (2L, 2) pairs of source and target."""
    directed = np.unique(np.concatenate([pairs, pairs[:, ::-1]]).astype(np.int64), axis=0)
    sources, starts = np.unique(directed[:, 0], return_index=True)
    return Arrows(sources, np.append(starts, len(directed)), directed[:, 1].copy()), directed


@kernel
def draw_senses(
    counts: Counts, plain_prior: Floats, arrows: Arrows, senses: Senses, uniforms: Floats
) -> None:
    """Set the word prior to `plain_prior` plus the balls that each token's sense promotes.

    A token of w in topic k draws an arrow w → w′ in proportion to P(w′|k). The tokens of one word
    and topic draw at even steps from one uniform, so the cost does not grow with their number.
    """
    word_topic, word_prior = counts.word_topic, counts.word_prior
    filled, used = plain_prior.copy(), 0
    for s, source in enumerate(arrows.sources):
        first, last = arrows.starts[s], arrows.starts[s + 1]
        for topic in range(word_topic.shape[1]):
            tokens = word_topic[source, topic]
            if tokens == 0:
                continue
            total = 0.0
            for arrow in range(first, last):
                total += _balls(counts, arrows.targets[arrow], topic)
            reach, drawn, step = np.float64(uniforms[used]), 0, tokens / total
            used += 1
            for arrow in range(first, last):
                reach += step * _balls(counts, arrows.targets[arrow], topic)
                hits, drawn = int(reach) - drawn, int(reach)
                if hits:
                    for at in range(senses.starts[arrow], senses.starts[arrow + 1]):
                        member = senses.members[at]
                        filled[arrows.targets[member], topic] += hits * senses.amounts[member]
    for word in range(len(filled)):
        for topic in range(filled.shape[1]):
            word_prior[word, topic] = filled[word, topic]


@kernel
def evict(counts: Counts, tokens: Tokens, lengths: Ints, arrows: Arrows, uniforms: Floats) -> None:
    """For each token in a topic, move out one token of each word that it cannot be with.

    The token to go is chosen in proportion to the topic's weight in its document, and is resampled
    among the topics where its word is likelier. From its word's best topic none goes.
    """
    doc_topic, doc_prior, word_topic, _ = counts
    likelihood, wanted = _demands(counts, arrows)
    slots = np.full(len(word_topic), -1)
    slots[arrows.sources] = np.arange(len(arrows.sources))

    exposed, weights = np.empty(len(tokens.words), np.int64), np.empty(len(tokens.words))
    left, weight_left = np.zeros(wanted.shape), np.zeros(wanted.shape)
    found, prior_sum = 0, doc_prior.sum()
    for at, word in enumerate(tokens.words):
        slot, topic, document = slots[word], int(tokens.topics[at]), tokens.documents[at]
        if slot >= 0 and wanted[slot, topic] > 0:
            weight = (doc_topic[document, topic] + doc_prior[topic]) / (
                lengths[document] + prior_sum
            )
            exposed[found], weights[found] = at, weight
            left[slot, topic] += 1
            weight_left[slot, topic] += weight
            found += 1

    for i, at in enumerate(exposed[:found]):
        word, old, document = tokens.words[at], int(tokens.topics[at]), tokens.documents[at]
        slot = slots[word]
        demand = wanted[slot, old]
        chosen = uniforms[2 * i] * weight_left[slot, old] < demand * weights[i]
        if chosen or demand >= left[slot, old]:
            new = _likelier(likelihood[slot], old, counts, document, uniforms[2 * i + 1])
            tokens.topics[at] = new
            doc_topic[document, old] -= 1
            doc_topic[document, new] += 1
            word_topic[word, old] -= 1
            word_topic[word, new] += 1
            wanted[slot, old] -= 1
        left[slot, old] -= 1
        weight_left[slot, old] -= weights[i]


@inlined
def _balls(counts: Counts, word: int, topic: int) -> float:
    balls: float = counts.word_topic[word, topic] + counts.word_prior[word, topic]
    return balls


@inlined
def _demands(counts: Counts, arrows: Arrows) -> tuple[Floats, Floats]:
    """For each source word and topic: P(w|k), and how many of its tokens there are to go."""
    words, topics = counts.word_topic.shape
    masses = np.zeros(topics)
    for word in range(words):
        for topic in range(topics):
            masses[topic] += _balls(counts, word, topic)
    likelihood = np.empty((len(arrows.sources), topics))
    wanted = np.zeros((len(arrows.sources), topics))
    for s, source in enumerate(arrows.sources):
        best = 0.0
        for topic in range(topics):
            likelihood[s, topic] = _balls(counts, source, topic) / masses[topic]
            best = max(best, likelihood[s, topic])
        for topic in range(topics):
            if counts.word_topic[source, topic] > 0 and likelihood[s, topic] < best:
                for arrow in range(arrows.starts[s], arrows.starts[s + 1]):
                    wanted[s, topic] += counts.word_topic[arrows.targets[arrow], topic]
    return likelihood, wanted


@inlined
def _likelier(likelihood: Floats, old: int, counts: Counts, document: int, uniform: float) -> int:
    """Draw among the topics where a word is likelier than in `old`, of which there is one."""
    total = 0.0
    for topic, value in enumerate(likelihood):
        if value > likelihood[old]:
            total += (counts.doc_topic[document, topic] + counts.doc_prior[topic]) * value
    rest, new = uniform * total, old
    for topic, value in enumerate(likelihood):
        if value > likelihood[old] and rest >= 0:
            rest -= (counts.doc_topic[document, topic] + counts.doc_prior[topic]) * value
            new = topic
    return new
