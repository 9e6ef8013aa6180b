"""How many documents hold a word, or a pair of words."""

import numpy as np
from scipy import sparse

from lifelong.arrays import Ints
from lifelong.corpus import Corpus


def document_counts(corpus: Corpus, first: Ints, second: Ints) -> tuple[Ints, Ints, Ints, int]:
    """The documents that hold each first word, each second word and both, and any word at all."""
    words, (a, b) = np.unique(np.stack([first, second]), return_inverse=True)
    cells = (np.ones(len(corpus.words), np.int32), (corpus.token_documents, corpus.words))
    shape = (len(corpus), len(corpus.vocabulary))
    holds = sparse.csc_array(cells, shape)[:, words].sign()
    together = (holds.T @ holds).tocsr()
    alone = together.diagonal()
    both = together[a, b] if len(a) else alone
    return alone[a], alone[b], both, int((corpus.lengths > 0).sum())
