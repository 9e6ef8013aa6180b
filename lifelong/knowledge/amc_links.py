"""AMC's knowledge: must-links by multiple minimum supports, their senses, and cannot-links."""

from itertools import combinations

import numpy as np
from scipy import sparse

from lifelong.arrays import Flags, Ints
from lifelong.knowledge.prior_topics import LEAST_SUPPORT, PriorTopics, Sparse

LEAST_SHARE = 0.35
"""Of the prior topics that hold a must-link's rarer word."""
MAX_SUPPORT_GAP = 0.08
"""Between a must-link's words, as a share of all prior topics."""
SENSE_OVERLAP = 0.17
LEAST_APART, FEWEST_APART = 10, 3
"""The domains that must keep a cannot-link's words apart: half of them, within these bounds."""
LEAST_APART_SHARE = 0.8


def must_pairs(priors: PriorTopics) -> Ints:
    """(L, 2): pairs of word ids."""
    pairs = priors.frequent_pairs()
    supports = priors.holds.sum(axis=0)[pairs]
    least = np.maximum(LEAST_SUPPORT, LEAST_SHARE * supports.min(axis=1) - 1e-9)
    alike = np.ptp(supports, axis=1) <= MAX_SUPPORT_GAP * len(priors)
    found: Ints = pairs[(priors.holding(pairs).sum(axis=0) >= least) & alike]
    return found


def same_sense(priors: PriorTopics, arrows: Ints) -> Sparse:
    """(A, A): which of the (A, 2) links leave one word in one sense. Each goes with itself.

    Two links share a sense when enough of the prior topics that hold one also hold the other.
    """
    holding = priors.holding(arrows).tocoo()
    # A row for each topic and source word, so that only links from one word can meet.
    keys = holding.row * np.int64(priors.weights.shape[1]) + arrows[holding.col, 0]
    distinct, rows = np.unique(keys, return_inverse=True)
    holding = sparse.csc_array((holding.data, (rows, holding.col)), (len(distinct), len(arrows)))
    overlap = (holding.T @ holding).tocoo()
    support = overlap.diagonal()
    overlap.data = overlap.data > SENSE_OVERLAP * np.maximum(*support[[overlap.row, overlap.col]])
    overlap.eliminate_zeros()
    return overlap.tocsr()


def cannot_pairs(priors: PriorTopics, top_words: Ints) -> Ints:
    """(L, 2): the pairs within a row of `top_words` that prior domains keep apart."""
    slots = np.array(list(combinations(range(top_words.shape[1]), 2)))
    pairs = np.unique(np.sort(top_words)[:, slots].reshape(-1, 2), axis=0)
    together, apart = (flags.sum(axis=0) for flags in together_and_apart(priors, pairs))
    least = np.clip(len(priors.names) / 2, FEWEST_APART, LEAST_APART)
    found: Ints = pairs[(apart >= least) & (apart >= LEAST_APART_SHARE * (apart + together) - 1e-9)]
    return found


def together_and_apart(priors: PriorTopics, pairs: Ints) -> tuple[Flags, Flags]:
    """Twice (domains, L): where one topic holds both words, and where only different ones do."""
    together = priors.by_domain(priors.holding(pairs))
    return together, priors.by_domain(priors.holds)[:, pairs].all(axis=2) & ~together
