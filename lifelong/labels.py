"""A short label for each topic, from phrases that its own reviews use."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from lifelong.arrays import Floats, Ints
from lifelong.corpus import Corpus
from lifelong.learners.inference import infer
from lifelong.topics import Topics

SEPARATOR = " · "
_LABEL_WORDS = 3
"""A label stops growing once it has this many words."""
_TOP_WORDS = 12
_MIN_USES = 3
_MIN_REPEATS = 50
_MIN_BOND = 0.12
"""A pair must take this share of the uses of its rarer word."""
_PAIR_WORTH, _LONE_CHARACTER_WORTH = 8.0, 0.25
_NEGATIONS = ("不", "没", "not", "no", "never")
_SAMPLED_TOKENS = 200_000
_SAMPLED_REVIEWS = 20
_UNSPACED = re.compile("[\u3040-\u30ff\u3400-\u9fff]")


@dataclass(frozen=True)
class Phrase:
    """One word, or two that follow each other once stop words are gone."""

    words: tuple[str, ...]
    reviews: tuple[int, ...] = ()
    """The positions of a few reviews that use it."""


def key_phrases(corpus: Corpus, topics: Topics) -> list[list[Phrase]]:
    """For each topic, a few phrases that share no word and that no larger topic has taken."""
    sample = corpus.thinned(_SAMPLED_TOKENS)
    usage = _Usage(sample, infer(topics, sample))
    top_ids = topics.top_ids(_TOP_WORDS)
    taken: set[frozenset[str]] = set()
    chosen: list[list[Phrase]] = [[] for _ in range(len(topics))]
    for row in np.argsort(-topics.shares, kind="stable").tolist():
        for phrase in usage.best_phrases(row, top_ids[row]):
            said = [word for earlier in chosen[row] for word in earlier.words]
            repeats = any(a in b or b in a for a in said for b in phrase.words)
            if repeats or frozenset(phrase.words) in taken:
                continue
            chosen[row].append(phrase)
            taken.add(frozenset(phrase.words))
            if sum(len(each.words) for each in chosen[row]) >= _LABEL_WORDS:
                break
        chosen[row] = chosen[row] or [Phrase((topics.vocabulary[top_ids[row, 0]],))]
    return chosen


def label(phrases: Iterable[Phrase], texts: dict[int, str]) -> str:
    """Word each phrase as its reviews do, given their texts by position."""
    return SEPARATOR.join(
        _wording(phrase.words, [texts[position] for position in phrase.reviews])
        for phrase in phrases
    )


def _wording(words: Sequence[str], texts: Sequence[str]) -> str:
    """Bring back the stop words and endings: 物流 快 was 物流很快, and easy use was easy to use.

    Words that no two reviews join in the same way, as when a comma parts them, are left apart.
    """
    escaped, letters = map(re.escape, words), "".join(words)
    if unspaced := _UNSPACED.search(letters):
        pattern = rf" ?[^\W{re.escape(letters)}]{{0,2}}?".join(escaped)
    else:
        pattern = r"\b" + r"\w* (?:\w+ )?".join(escaped) + r"\w*"
    found = Counter(re.findall(pattern, "\n".join(texts).lower()))
    shared = [form for form, count in found.items() if count > 1]
    if not shared:
        return SEPARATOR.join(words)
    commonest: str = min(shared, key=lambda form: (-found[form], len(form)))
    return commonest.replace(" ", "") if unspaced else commonest


class _Usage:
    """Where a corpus uses each word, and each pair of neighbouring words."""

    def __init__(self, corpus: Corpus, doc_topic: Floats) -> None:
        self.corpus, self.doc_topic = corpus, doc_topic
        self.documents = corpus.token_documents
        self.ordered = not _is_bag_of_words(corpus)

    def best_phrases(self, row: int, top: Ints) -> Iterator[Phrase]:
        """A topic's top words and their pairs, by how often and how exclusively it uses them."""
        size, words = len(top), [self.corpus.vocabulary[w] for w in top]
        rank = np.full(len(self.corpus.vocabulary), -1)
        rank[top] = range(size)
        places = np.flatnonzero(rank[self.corpus.words] >= 0)
        ranks, documents = rank[self.corpus.words[places]], self.documents[places]
        joined = (np.diff(places) == 1) & (np.diff(documents) == 0) & (np.diff(ranks) != 0)
        joined &= self.ordered
        # One numbering for both: a pair is size * first + second, and word w is the pair (w, w).
        phrases = np.concatenate([ranks * (size + 1), (ranks[:-1] * size + ranks[1:])[joined]])
        documents = np.concatenate([documents, documents[1:][joined]])
        uses = np.bincount(phrases, minlength=size**2).reshape(size, size)
        weights = self.doc_topic[documents, row]
        own = np.bincount(phrases, weights, size**2).astype(float).reshape(size, size)
        scores = own**2 / np.maximum(uses, 1) * _fitness(words, own, uses)
        for phrase in np.argsort(-scores, axis=None, kind="stable")[: np.count_nonzero(scores)]:
            first, second = divmod(int(phrase), size)
            if first == second:
                yield Phrase((words[first],))
            else:
                reviews = self.corpus.reviews[documents[phrases == phrase][:_SAMPLED_REVIEWS]]
                yield Phrase((words[first], words[second]), tuple(reviews.tolist()))


def _is_bag_of_words(corpus: Corpus) -> bool:
    """Counts written out as text have no phrases. They give themselves away by never parting a
    word from its repeats."""
    adjacent = np.count_nonzero(
        (np.diff(corpus.words) == 0) & (np.diff(corpus.token_documents) == 0)
    )
    return bool(_MIN_REPEATS <= adjacent == len(corpus.words) - len(corpus.distinct().words))


def _fitness(words: list[str], own: Floats, uses: Ints) -> Floats:
    """How well each pair, and on the diagonal each word, would read as a label.

    A pair says more than a word, if its words meet by more than accident. One character says
    little alone or in front, and a negation leaves its phrase unfinished.
    """
    alone = own.diagonal()
    bound = (own >= _MIN_BOND * np.minimum.outer(alone, alone)) & (uses >= _MIN_USES)
    fitness = np.where(np.eye(len(words)), 1.0, _PAIR_WORTH * bound)
    fitness[[len(word) == 1 for word in words]] *= _LONE_CHARACTER_WORTH
    fitness[:, [word in _NEGATIONS for word in words]] = 0
    return fitness
