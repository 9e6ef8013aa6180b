"""A short label for each topic, from phrases that its own reviews use."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from lifelong.arrays import Floats
from lifelong.corpus import Corpus
from lifelong.topics import Topics

SEPARATOR = " · "
_PHRASES = 2
_TOP_WORDS = 12
_MIN_USES = 3
_SAMPLED_DOCUMENTS = 20_000
_SAMPLED_REVIEWS = 12
_UNSPACED = re.compile("[\u3040-\u30ff\u3400-\u9fff]")


@dataclass(frozen=True)
class Phrase:
    """One word, or two that follow each other once stop words are gone."""

    words: tuple[str, ...]
    reviews: tuple[int, ...] = ()
    """The positions of a few reviews that use it."""


def key_phrases(corpus: Corpus, topics: Topics, doc_topic: Floats) -> list[list[Phrase]]:
    """For each topic, two phrases that share no word and that no larger topic has taken."""
    sampled = np.arange(len(corpus)) % -(-len(corpus) // _SAMPLED_DOCUMENTS) == 0
    pairs = _Pairs(corpus.keep_documents(sampled), doc_topic[sampled])
    top_ids = topics.top_ids(_TOP_WORDS)
    taken: set[frozenset[str]] = set()
    chosen: list[list[Phrase]] = [[] for _ in range(len(topics))]
    for row in np.argsort(-topics.shares, kind="stable").tolist():
        top = top_ids[row].tolist()
        singles = [Phrase((topics.vocabulary[w],)) for w in top]
        for phrase in (*pairs.best(row, top), *singles):
            said = "".join(word for earlier in chosen[row] for word in earlier.words)
            if frozenset(phrase.words) in taken or any(word in said for word in phrase.words):
                continue
            chosen[row].append(phrase)
            taken.add(frozenset(phrase.words))
            if len(chosen[row]) == _PHRASES:
                break
        chosen[row] = chosen[row] or singles[:_PHRASES]
    return chosen


def label(phrases: Iterable[Phrase], texts: dict[int, str]) -> str:
    """Word each phrase as its reviews do, given their texts by position."""
    return SEPARATOR.join(
        _wording(phrase.words, [texts[position] for position in phrase.reviews])
        for phrase in phrases
    )


def _wording(words: Sequence[str], texts: Sequence[str]) -> str:
    """Bring back the stop words and endings: 物流 快 was 物流很快, and easy use was easy to use."""
    escaped = map(re.escape, words)
    if _UNSPACED.search("".join(words)):
        plain, pattern = "".join(words), r"\w{0,2}?".join(escaped)
    else:
        plain, pattern = " ".join(words), r"\b" + r"\w* (?:\w+ )?".join(escaped) + r"\w*"
    if not texts:
        return plain
    found = Counter(re.findall(pattern, "\n".join(texts).lower()))
    return min(found, key=lambda form: (-found[form], len(form)), default=plain)


class _Pairs:
    """Every pair of neighbouring words in a corpus."""

    def __init__(self, corpus: Corpus, doc_topic: Floats) -> None:
        documents = corpus.token_documents
        left, right = corpus.words[:-1], corpus.words[1:]
        inside = (documents[:-1] == documents[1:]) & (left != right)
        self.left, self.right, self.documents = left[inside], right[inside], documents[1:][inside]
        self.corpus, self.doc_topic = corpus, doc_topic

    def best(self, row: int, top: list[int]) -> Iterator[Phrase]:
        """The pairs of a topic's top words, by how often and how exclusively it uses them."""
        rank = np.full(len(self.corpus.vocabulary), -1)
        rank[top] = range(len(top))
        left, right = rank[self.left], rank[self.right]
        both = (left >= 0) & (right >= 0)
        pairs, documents = (left * len(top) + right)[both], self.documents[both]
        uses = np.bincount(pairs, minlength=1)
        own = np.bincount(pairs, self.doc_topic[documents, row], 1)
        scores = own**2 / np.maximum(uses, 1) * (uses >= _MIN_USES)
        for pair in np.argsort(-scores, kind="stable").tolist():
            if scores[pair] <= scores.max() / 10:
                return
            words = tuple(self.corpus.vocabulary[top[r]] for r in divmod(pair, len(top)))
            reviews = self.corpus.reviews[documents[pairs == pair][:_SAMPLED_REVIEWS]]
            yield Phrase(words, tuple(reviews.tolist()))
