"""Every measure that needs no labels, together."""

from dataclasses import dataclass

import numpy as np

from lifelong.cooccurrence import Bags, pair_gain
from lifelong.corpus import Corpus
from lifelong.metrics import coherence
from lifelong.metrics.perplexity import perplexity
from lifelong.topics import Topics

_POWERS = (0.3, 0.5, 0.75, 1, 1.5)


@dataclass(frozen=True)
class Coherence:
    """Of the top words, on the text that the topics were learned from."""

    umass: float
    npmi: float
    diversity: float


@dataclass(frozen=True)
class HeldOut:
    """On text that no model has seen. None where there is too little of it."""

    perplexity: float | None = None
    gain: float | None = None
    held_out_npmi: float | None = None
    held_out_reviews: int = 0


def on_own_text(topics: Topics, corpus: Corpus) -> Coherence:
    words, corpus = topics.top_words(coherence.UMASS_WORDS), corpus.onto(topics.vocabulary)
    return Coherence(
        coherence.umass(words, corpus), coherence.npmi(words, corpus), coherence.diversity(words)
    )


def on_unseen_text(topics: Topics, corpus: Corpus) -> HeldOut:
    corpus = corpus.onto(topics.vocabulary)
    completed = perplexity(topics, corpus)
    if completed is None:
        return HeldOut()
    npmi = coherence.npmi(topics.top_words(coherence.NPMI_WORDS), corpus)
    reviews = len(np.unique(corpus.reviews[corpus.lengths > 0]))
    return HeldOut(completed, gain(topics, corpus), npmi, reviews)


def gain(topics: Topics, corpus: Corpus) -> float:
    """The pair gain at the sharpness that suits the topics best, so smoothing earns nothing."""
    pairs = Bags.of(corpus, damping=0).pairs()
    gains = []
    for power in _POWERS:
        word_topic = np.maximum(topics.topic_word.T, 1e-12, dtype=np.float64) ** power
        joint = word_topic * (topics.shares / word_topic.sum(axis=0))
        gains.append(pair_gain(joint / joint.sum(axis=1, keepdims=True), pairs))
    return max(gains)
