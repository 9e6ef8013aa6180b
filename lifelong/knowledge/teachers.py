"""The prior domains that a new one can trust, and the word pairs that they lend it."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace

import numpy as np

from lifelong.arrays import Floats
from lifelong.cooccurrence import Bags, Pairs, pair_gain
from lifelong.corpus import Corpus
from lifelong.knowledge.records import PriorDomain
from lifelong.topics import Topics

NO_TRUST, FULL_TRUST = 0.005, 0.02
"""Pair gains on the new domain's own text. Unrelated knowledge stays below the first."""
_TOKENS_READ = 100_000
"""Of each prior domain, so that a huge one costs no more than a large one."""
_LENT, _LENT_GROWTH = 22.0, 0.6
"""N tokens borrow pairs worth 22 · N^0.6 tokens: about as many as a small domain has."""
_NEARNESS = 7.0
"""A teacher's weight falls by e for each 1/7 of Hellinger distance."""
_DAMPING = 0.7
_WELL_KNOWN = 30.0
"""The pair weight from which the teachers know a word well enough to lend its full share."""


@dataclass(frozen=True, eq=False)
class Teacher:
    """A prior domain in the new domain's vocabulary."""

    prior: PriorDomain
    corpus: Corpus
    coverage: Floats
    """(D,): the share of each document's words that the new domain has."""
    topics: Topics
    gain: float
    """How well its topics predict which of the new domain's words go together."""


def trust(gain: float) -> float:
    """From 0 to 1."""
    return float(np.interp(gain, (NO_TRUST, FULL_TRUST), (0, 1)))


def find_teachers(priors: Iterable[PriorDomain], corpus: Corpus, sample: Pairs) -> list[Teacher]:
    """Hellinger distance compares only word frequencies, so test each prior on real pairs."""
    teachers = []
    for prior in priors:
        topics = prior.topics.onto(corpus)
        gain = pair_gain(topics.given_word, sample)
        if trust(gain):
            whole = prior.corpus.thinned(_TOKENS_READ)
            known = whole.renumbered(corpus.vocabulary, corpus.ids_of(whole.vocabulary))
            coverage = np.maximum(known.lengths - 1, 1) / np.maximum(whole.lengths - 1, 1)
            numbered = replace(known, reviews=np.arange(len(known), dtype=np.int32))
            teachers.append(Teacher(prior, numbered, coverage, topics, gain))
    return teachers


def lent_bags(teachers: Sequence[Teacher], frequencies: Floats) -> Bags:
    """The teachers' documents, reweighted to stand in for more text of the new domain.

    `frequencies` is the weight of each word's own pairs, which sums to about the tokens.
    """
    pool = Bags.joined([_weighed(teacher, frequencies) for teacher in teachers])
    # Rare words get more than their share, since they have the least evidence of their own.
    wanted = np.sqrt(frequencies)
    wanted *= pool.degrees / (pool.degrees + _WELL_KNOWN * wanted / wanted.mean())
    for _ in range(4):  # Sinkhorn scaling, which keeps every odds ratio between pairs
        pool = pool.scaled(np.sqrt(wanted / (pool.degrees + 1e-9)))
    lent = _LENT * frequencies.sum() ** _LENT_GROWTH * trust(max(each.gain for each in teachers))
    return pool.worth(lent)


def _weighed(teacher: Teacher, frequencies: Floats) -> Bags:
    """Favour near and predictive teachers, and their documents in the new domain's words."""
    bags = Bags.of(teacher.corpus, _DAMPING)
    standing = teacher.gain / FULL_TRUST * np.exp(_NEARNESS * (0.6 - teacher.prior.distance))
    coverage = np.repeat(teacher.coverage[bags.corpus.reviews], bags.corpus.lengths)
    # Words that are commoner there than here are that domain's own subject.
    excess = (bags.degrees + 1e-3) / (bags.degrees + 1e-3).sum() * frequencies.sum() / frequencies
    covered = Bags(bags.corpus, bags.weights * np.sqrt(standing * coverage))
    return covered.scaled(np.maximum(excess, 1) ** -0.7)
