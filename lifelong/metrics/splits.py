"""Which reviews are held out.

A review's side of the split follows from its words alone. So a review that was saved twice, or that
stands in two domains, is never on both sides.
"""

from collections.abc import Iterable
from hashlib import blake2b

import numpy as np

from lifelong.arrays import Ints
from lifelong.corpus import Corpus

HELD_OUT = 0.2


def split(corpus: Corpus, held_out: float) -> tuple[Corpus, Corpus]:
    """The text to learn from, and about that share of the reviews to score on."""
    held = _fingerprints(corpus) / 2.0**64 < held_out
    return corpus.keep_documents(~held), corpus.keep_documents(held)


def unseen(corpus: Corpus, seen: Iterable[Corpus]) -> Corpus:
    """The reviews that are in none of the other corpora."""
    prints, new = _fingerprints(corpus), np.ones(len(corpus), bool)
    for other in seen:
        new &= ~np.isin(prints, _fingerprints(other))
    return corpus.keep_documents(new)


def _fingerprints(corpus: Corpus) -> Ints:
    """uint64 (D,): for each document, the sum of the hashes of its review's words."""
    digests = (blake2b(word.encode(), digest_size=8).digest() for word in corpus.vocabulary)
    hashes = np.frombuffer(b"".join(digests), "<u8")
    sums = np.zeros(corpus.reviews.max(initial=0) + 1, np.uint64)
    np.add.at(sums, corpus.reviews[corpus.token_documents], hashes[corpus.words])
    return sums[corpus.reviews]
