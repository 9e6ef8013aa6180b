"""Prior domains that repeat another's text, and so are no independent support."""

from collections.abc import Sequence

import numpy as np

from lifelong.arrays import Ints
from lifelong.corpus import Corpus
from lifelong.knowledge.nearness import distances, signature
from lifelong.knowledge.records import PriorDomain

_TELLING_WORDS = 4
"""Shorter documents recur by chance."""
_SHARED = 0.5


def independent(priors: Sequence[PriorDomain], corpus: Corpus) -> tuple[PriorDomain, ...]:
    """The priors that copy neither the domain itself nor a nearer prior."""
    kept, texts, signatures = [], [corpus], {"0": signature(corpus)}
    for prior in priors:
        own = signature(prior.corpus)
        nearest = next(iter(distances(own, signatures)))
        if not _overlap(prior.corpus, texts[int(nearest)]):
            signatures[str(len(texts))] = own
            texts.append(prior.corpus)
            kept.append(prior)
    return tuple(kept)


def _overlap(first: Corpus, second: Corpus) -> bool:
    """Whether most of the smaller one's documents are in the other.

    Only shared words count, since each has lost its own rare words.
    """
    ids = second.ids_of(first.vocabulary)
    hashes = np.random.default_rng(0).integers(1, 2**63, len(ids), np.uint64) * (ids >= 0)
    theirs = np.zeros(len(second.vocabulary), np.uint64)
    theirs[ids[ids >= 0]] = hashes[ids >= 0]
    prints = _fingerprints(first, hashes), _fingerprints(second, theirs)
    fewer, more = sorted(prints, key=len)
    shared = more.take(more.searchsorted(fewer), mode="clip") == fewer
    return bool(shared.sum() > _SHARED * len(fewer))


def _fingerprints(corpus: Corpus, hashes: Ints) -> Ints:
    """The distinct sums of word hashes over the telling documents."""

    def telling(part: Corpus) -> Ints:
        tokens = np.concatenate([np.zeros(1, np.uint64), hashes[part.words]])
        sums, known = (np.diff(each.cumsum()[part.starts]) for each in (tokens, tokens > 0))
        return sums[known >= _TELLING_WORDS]

    ordered = np.concatenate([telling(part) for part in corpus.parts()])
    ordered.sort()
    return np.append(ordered[:1], ordered[1:][ordered[1:] != ordered[:-1]])  # np.unique, quicker
