"""Held-out perplexity by document completion."""

import numpy as np

from lifelong.arrays import Floats
from lifelong.corpus import Corpus
from lifelong.topics import Topics

CONCENTRATION = 1.5
"""Of the Dirichlet prior on a document's topics. The same for every model, so that the figure
compares their topics and not their priors."""
_STEPS = 20
_BLOCK_CELLS = 2_000_000


def perplexity(topics: Topics, unseen: Corpus) -> float | None:
    """Every other word of a document is given, and the rest are predicted. Lower is better.

    Words that the topics lack are left out. None if no document has two words left.
    """
    corpus = unseen.onto(topics.vocabulary)
    corpus = corpus.keep_documents(corpus.lengths > 1)
    if not len(corpus):
        return None
    word_topic = np.maximum(topics.topic_word.T, 1e-30, dtype=np.float64, order="C")
    prior = CONCENTRATION * topics.shares.astype(np.float64) + 1e-12
    blocks = corpus.starts[:-1] * len(topics) // _BLOCK_CELLS
    logs = [_completed(corpus.keep_documents(blocks == b), word_topic, prior) for b in set(blocks)]
    return float(np.exp(-np.concatenate(logs).mean()))


def _completed(corpus: Corpus, word_topic: Floats, prior: Floats) -> Floats:
    """The log probability of each predicted token."""
    asked = (np.arange(len(corpus.words)) - corpus.starts[corpus.token_documents]) % 2 == 1
    given, predicted = corpus.keep_tokens(~asked), corpus.keep_tokens(asked)
    likelihood, documents = word_topic[given.words], given.token_documents
    beliefs, counts = np.zeros_like(likelihood), np.zeros((len(corpus), len(prior)))
    for _ in range(_STEPS):  # each token's topic, given the others' (CVB0)
        beliefs = (np.maximum(counts[documents] - beliefs, 0) + prior) * likelihood
        beliefs /= beliefs.sum(axis=1, keepdims=True)
        counts = np.add.reduceat(beliefs, given.starts[:-1])
    doc_topic = (counts + prior) / (given.lengths[:, None] + prior.sum())
    terms = doc_topic[predicted.token_documents] * word_topic[predicted.words]
    logs: Floats = np.log(terms.sum(axis=1))
    return logs
