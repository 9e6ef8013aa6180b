"""The training posts as TF-IDF vectors, and what they suggest about a new post's phrases.

Shapes: M remembered posts, T terms, P known phrases.
"""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache
from itertools import chain, pairwise, repeat
from typing import Any, NamedTuple, Self

import numpy as np
from scipy import sparse

from lifelong.arrays import Floats, Ints
from lifelong.keyphrases.measures import match_key
from lifelong.keyphrases.posts import Post, Words, is_content
from lifelong.knowledge.prior_topics import Sparse

CACHED = 1 << 17
_NEIGHBOURS = 40
_BY_VOTE, _BY_CENTROID, _BY_PRESENCE = 10, 10, 6


class Recall(NamedTuple):
    """What the memory makes of B posts."""

    units: list[str]
    """Each post as `units` gives it."""
    suggested: list[list[Words]]
    votes: Floats
    """(B, P): each phrase's share of the neighbours' squared similarity."""
    closest: Floats
    """(B, P): the cosine to the nearest neighbour that has the phrase."""
    centroids: Floats
    """(B, P): the cosine to the mean of all posts that have it."""


@dataclass(frozen=True, eq=False)
class Memory:
    language: str
    terms: Words
    phrases: tuple[Words, ...]
    counts: Sparse
    """(M, T)."""
    tags: Sparse
    """(M, P), ones."""
    sightings: Floats
    """(2, P): the posts in whose text a phrase occurs, and those of them that it tags."""

    @classmethod
    def of(cls, posts: Sequence[Post], language: str) -> Self:
        bags = [_terms(post.words, language) for post in posts]
        terms = tuple(dict.fromkeys(chain.from_iterable(bags)))
        phrases = tuple(dict.fromkeys(phrase for post in posts for phrase in post.phrases))
        tags = _matrix([dict.fromkeys(post.phrases, 1) for post in posts], _numbers(phrases))
        sightings = np.zeros((2, len(phrases)), np.float32)
        memory = cls(language, terms, phrases, _matrix(bags, _numbers(terms)), tags, sightings)
        for post in posts:
            for number in memory._present(units(post.words)):
                sightings[:, number] += 1, phrases[number] in post.phrases
        return memory

    @cached_property
    def phrase_numbers(self) -> dict[Words, int]:
        return _numbers(self.phrases)

    @cached_property
    def uses(self) -> Floats:
        """(P,): the posts that each phrase tags."""
        return np.asarray(self.tags.sum(axis=0))

    @cached_property
    def rarity(self) -> Callable[[Words], float]:
        """Gives the mean inverse document frequency of a phrase's terms."""

        def of(phrase: Words) -> float:
            numbers = [self._term_numbers.get(term, -1) for term in _terms(phrase, self.language)]
            return float(self._idf[numbers].sum()) / max(len(numbers), 1)

        return lru_cache(CACHED)(of)

    @cached_property
    def aptness(self) -> Floats:
        """(P,): how often a phrase tags a post in which it occurs, smoothed."""
        seen, chosen = self.sightings
        return np.asarray((chosen + 0.3) / (seen + 1.5))

    def knows(self, post: Words) -> bool:
        return any(term in self._term_numbers for term in _terms(post, self.language))

    def recall(self, posts: Sequence[Words]) -> Recall:
        bags = _matrix([_terms(post, self.language) for post in posts], self._term_numbers)
        vectors = self._weighted(bags)
        cosines = (vectors @ self._postings).toarray()
        nearest = _largest(cosines, _NEIGHBOURS)
        near = np.take_along_axis(cosines, nearest, 1)
        weights = near**2 / np.maximum((near**2).sum(1, keepdims=True), 1e-9)
        neighbours, phrases = self.tags[nearest.ravel()].tocoo().coords
        cells = neighbours // near.shape[1], phrases
        votes, closest = np.zeros((2, len(posts), len(self.phrases)), np.float32)
        np.add.at(votes, cells, weights.ravel()[neighbours])
        np.maximum.at(closest, cells, near.ravel()[neighbours])
        centroids = (vectors @ self._centroids).toarray()
        texts = list(map(units, posts))
        leaders = np.hstack([_largest(votes, _BY_VOTE), _largest(centroids, _BY_CENTROID)])
        suggested = []
        for text, numbers in zip(texts, leaders.tolist(), strict=True):
            present = sorted(self._present(text), key=self.aptness.__getitem__)[-_BY_PRESENCE:]
            suggested.append([self.phrases[number] for number in dict.fromkeys(numbers + present)])
        return Recall(texts, suggested, votes, closest, centroids)

    def _present(self, text: str) -> list[int]:
        """The known phrases that occur in a post's units."""
        parts, openings = text.split(), self._by_opening
        found = dict.fromkeys(filter(openings.__contains__, chain(zip(parts), pairwise(parts))))
        return [number for opening in found for number, key in openings[opening] if key in text]

    @cached_property
    def _by_opening(self) -> dict[Words, list[tuple[int, str]]]:
        """The known phrases by their first two units."""
        found = defaultdict(list)
        for number, key in enumerate(map(units, self.phrases)):
            found[tuple(key.split()[:2])].append((number, key))
        return found

    @cached_property
    def _term_numbers(self) -> dict[str, int]:
        return _numbers(self.terms)

    @cached_property
    def _idf(self) -> Floats:
        """(T + 1,). The last is for a term never seen."""
        holding = np.bincount(self.counts.indices, minlength=len(self.terms) + 1)
        return np.asarray(np.log((self.counts.shape[0] + 2) / (holding + 1)), np.float32)

    @cached_property
    def _postings(self) -> Sparse:
        """(T, M)."""
        return self._weighted(self.counts).T.tocsr()

    @cached_property
    def _centroids(self) -> Sparse:
        """(T, P)."""
        return _unit_rows((self._postings @ self.tags).T.tocsr()).T.tocsr()

    def _weighted(self, counts: Sparse) -> Sparse:
        weighted = counts.copy()
        weighted.data = (1 + np.log(counts.data)) * self._idf[counts.indices]
        return _unit_rows(weighted)


def units(words: Words) -> str:
    """The `match_key` of some words, in which a phrase is found however it was segmented."""
    return " " + "".join(map(_word_units, words))


phrase_units = lru_cache(CACHED)(units)


@lru_cache(CACHED)
def _word_units(word: str) -> str:
    return match_key(word).lstrip()


def _terms(words: Words, language: str) -> Counter[str]:
    return Counter(chain.from_iterable(map(_word_terms, words, repeat(language))))


@lru_cache(CACHED)
def _word_terms(word: str, language: str) -> Words:
    """A stem, or a Chinese word's characters and their pairs, which outlast a segmenter's slips."""
    parts = _word_units(word).split() if is_content(word, language) else []
    return (*parts, *map("".join, pairwise(parts)))


def _numbers(items: Iterable[Any]) -> dict[Any, int]:
    return {item: number for number, item in enumerate(items)}


def _matrix(rows: Sequence[Mapping[Any, int]], numbers: Mapping[Any, int]) -> Sparse:
    known = [{numbers[key]: count for key, count in row.items() if key in numbers} for row in rows]
    values = np.fromiter(chain.from_iterable(row.values() for row in known), np.float32)
    columns = np.fromiter(chain.from_iterable(known), np.int32)
    starts = np.cumsum([0, *map(len, known)], dtype=np.int32)
    return sparse.csr_array((values, columns, starts), (len(rows), len(numbers)))


def _unit_rows(matrix: Sparse) -> Sparse:
    rows = np.repeat(np.arange(matrix.shape[0]), np.diff(matrix.indptr))
    matrix.data /= np.sqrt(np.bincount(rows, matrix.data**2))[rows]
    return matrix


def _largest(values: Floats, count: int) -> Ints:
    """The columns of each row's largest values, in no order."""
    count = min(count, values.shape[1])
    return np.argpartition(-values, count - 1, axis=1)[:, :count]
