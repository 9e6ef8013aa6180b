"""Corpora with known topics."""

import numpy as np

from lifelong.corpus import Corpus
from lifelong.knowledge.nearness import distances, signature
from lifelong.knowledge.records import Knowledge, PriorDomain
from lifelong.learners.learn import draft
from lifelong.settings import Settings


def sentences(count, seed, subjects="abcde", words=12, length=4):
    """Each sentence takes its words from one subject; `b3` is subject b's fourth commonest."""
    random = np.random.default_rng(seed)
    odds = 1 / np.arange(2, words + 2)
    return [
        [f"{subject}{rank}" for rank in random.choice(words, length, p=odds / odds.sum())]
        for subject in random.choice(list(subjects), count)
    ]


def planted(count, seed, **shape):
    return Corpus.of(sentences(count, seed, **shape))


def subjects_of(topics, count=5):
    """Each topic's subjects among its top words, such as "a", or "ab" for a mixed one."""
    return ["".join(sorted({word[0] for word in top})) for top in topics.top_words(count)]


def taught_by(corpus, topics=5, **others):
    near = distances(signature(corpus), {name: signature(text) for name, text in others.items()})
    settings = Settings(topics=topics)
    return Knowledge(
        tuple(
            PriorDomain(name, distance, others[name], draft(others[name], settings))
            for name, distance in near.items()
        )
    )
