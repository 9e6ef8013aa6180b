"""Finding the topics of a very large domain in an excerpt, and placing the words that it lacks."""

import numpy as np

from lifelong.arrays import Floats
from lifelong.corpus import Corpus
from lifelong.learners.inference import infer
from lifelong.topics import Topics

TOKENS_PER_TOPIC = 150_000
"""More text than this no longer moves a topic."""
_MIN_COUNT = 5


def excerpt(corpus: Corpus, topics: int, apart: int = 0) -> Corpus:
    """Evenly spaced documents, or the corpus itself if it is small enough.

    The documents from `apart` on are thinned by themselves, so that a new subject there survives.
    """
    tokens = TOKENS_PER_TOPIC * topics
    if len(corpus.words) <= tokens:
        return corpus
    stretches = (
        (corpus.between(0, apart), corpus.between(apart, len(corpus))) if apart else [corpus]
    )
    thinned = Corpus.joined(corpus.vocabulary, (each.thinned(tokens) for each in stretches))
    common = thinned.pruned(_MIN_COUNT)
    return common if 2 * len(common.words) > len(thinned.words) else thinned.pruned(1)


def completed(topics: Topics, corpus: Corpus) -> Topics:
    """Over the corpus's vocabulary. A word that the topics lack takes after its documents."""
    if topics.vocabulary == corpus.vocabulary:
        return topics
    ids = corpus.ids_of(topics.vocabulary)
    known = np.full(len(corpus.vocabulary), -1, np.int32)
    known[ids] = np.arange(len(ids))
    counts: Floats = np.zeros((len(known), len(topics)), np.float32)
    for part in corpus.parts():
        lacking = known[part.words] < 0
        holders, rows = np.unique(part.token_documents[lacking], return_inverse=True)
        company = part.keep_documents(np.isin(np.arange(len(part)), holders))
        doc_topic = infer(topics, company.renumbered(topics.vocabulary, known))
        doc_topic[~doc_topic.any(axis=1)] = topics.shares
        np.add.at(counts, part.words[lacking], doc_topic[rows])
    counts[ids] = topics.topic_word.T * topics.shares * corpus.word_counts[ids].sum()
    return Topics.from_counts(corpus.vocabulary, counts)
