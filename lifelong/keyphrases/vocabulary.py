"""The words that the generator knows, and posts and phrases as tensors of their numbers.

Shapes: B posts, L words in the longest, S words that the decoder can say unaided. A word has an
*id*, which picks its embedding, and within one post a *choice*: its id if that is below S, or else
S plus its first position in the post, from where it can be copied.
"""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import chain
from typing import NamedTuple, Self

import numpy as np
import torch
from torch import Tensor

from lifelong.corpus import Corpus
from lifelong.keyphrases.posts import Post, Words, is_content
from lifelong.learners.neural.bags import Bags

PAD, UNKNOWN, START, END = range(4)
_MARKS = ("<pad>", "<unk>", "<start>", "<end>")
_MOST_SAID, _MOST_READ, _MOST_TOPICAL = 10_000, 50_000, 5_000
_SMALL_TAG_SET = 200


class Batch(NamedTuple):
    posts: Sequence[Words]
    ids: Tensor
    """(B, L)."""
    choices: Tensor
    """(B, L)."""
    bags: Bags


class Tree(NamedTuple):
    """Phrases that share a beginning share its nodes. Node b is post b's root, before any word."""

    levels: tuple[int, ...]
    """How many nodes each depth has. Nodes are numbered depth by depth."""
    nodes: Tensor
    """(4, nodes): each one's post, place among that post's nodes, parent in its level, and id."""
    steps: Tensor
    """(3, steps): a phrase, a node on its way, and the choice that it makes there."""
    phrases: int


@dataclass(frozen=True, eq=False)
class Vocabulary:
    words: Words
    said: int
    """S. These come first."""
    topical: Words
    """The topic model's."""
    longest: int
    """Words in the longest phrase."""

    @classmethod
    def of(cls, posts: Sequence[Post], language: str) -> Self:
        phrases = [phrase for post in posts for phrase in post.phrases]
        in_phrases = Counter(chain.from_iterable(phrases))
        in_posts = Counter(chain.from_iterable(dict.fromkeys(post.words) for post in posts))
        # Leaving out the words of a single tag teaches the decoder to copy those it never saw.
        said = _commonest(in_phrases, 2 if len(in_phrases) > _SMALL_TAG_SET else 1, _MOST_SAID)
        read = _commonest(in_posts, 2, _MOST_READ)
        content = Counter({word: in_posts[word] for word in read if is_content(word, language)})
        return cls(
            tuple(dict.fromkeys([*_MARKS, *said, *read])),
            len(_MARKS) + len(said),
            tuple(_commonest(content, 3, _MOST_TOPICAL) or read or said),
            max(map(len, phrases)),
        )

    @cached_property
    def index(self) -> dict[str, int]:
        return {word: i for i, word in enumerate(self.words)}

    @cached_property
    def _topical_index(self) -> dict[str, int]:
        return {word: i for i, word in enumerate(self.topical)}

    def corpus(self, posts: Sequence[Words]) -> Corpus:
        """What the topic model sees."""
        index = self._topical_index
        known = [[index[word] for word in post if word in index] for post in posts]
        words = np.fromiter(chain.from_iterable(known), np.int32)
        starts = np.cumsum([0, *map(len, known)])
        return Corpus(self.topical, words, starts, np.arange(len(posts)))

    def batch(self, posts: Sequence[Words], device: torch.device) -> Batch:
        """Every post needs at least one word."""
        numbers = np.full((2, len(posts), max(map(len, posts))), PAD)
        index, said = self.index, self.said
        for row, post in enumerate(posts):
            ids = [index.get(word, UNKNOWN) for word in post]
            first = dict(zip(reversed(post), range(said + len(post) - 1, 0, -1), strict=False))
            choices = [i if END < i < said else first[w] for i, w in zip(ids, post, strict=True)]
            numbers[:, row, : len(post)] = ids, choices
        id_rows, choice_rows = torch.as_tensor(numbers, device=device)
        return Batch(posts, id_rows, choice_rows, Bags.of(self.corpus(posts), device))

    def tree(
        self, batch: Batch, phrases: Sequence[Sequence[Words]], *, copy: bool, ends: bool
    ) -> Tree:
        """Each post's phrases, numbered in one run from the first post to the last.

        Without `ends`, a phrase stands for all that begin with it, and needs one node fewer.
        """
        nodes = [(row, 0, row, START) for row in range(len(phrases))]
        places, levels, steps = [1] * len(phrases), [len(phrases)], []
        owned = [(row, phrase) for row, some in enumerate(phrases) for phrase in some]
        walkers = [(number, row, row, phrase) for number, (row, phrase) in enumerate(owned)]
        while walkers:
            depth, first = len(levels) - 1, len(nodes) - levels[-1]
            children: dict[tuple[int, int], int] = {}
            walking, walkers = walkers, []
            for number, row, node, phrase in walking:
                if depth == len(phrase):
                    steps.append((number, node, END))
                    continue
                word_id, choice = self._numbered(phrase[depth], batch.posts[row] if copy else ())
                steps.append((number, node, choice))
                if not ends and depth + 1 == len(phrase):
                    continue
                child = children.setdefault((node, word_id), len(nodes))
                if child == len(nodes):
                    nodes.append((row, places[row], node - first, word_id))
                    places[row] += 1
                walkers.append((number, row, child, phrase))
            levels += [len(children)] if children else []
        tensors = (np.array(rows).reshape(-1, width).T for rows, width in ((nodes, 4), (steps, 3)))
        node_rows, step_rows = (torch.as_tensor(t, device=batch.ids.device) for t in tensors)
        return Tree(tuple(levels), node_rows, step_rows, len(owned))

    def spoken(self, choices: Sequence[int], post: Words) -> Words:
        return tuple(self.words[c] if c < self.said else post[c - self.said] for c in choices)

    def _numbered(self, word: str, post: Words) -> tuple[int, int]:
        word_id = self.index.get(word, UNKNOWN)
        if END < word_id < self.said:
            return word_id, word_id
        return word_id, self.said + post.index(word) if word in post else UNKNOWN


def by_length(lengths: Sequence[float], size: int) -> Iterator[list[int]]:
    """Rows in batches of like length, so that little is spent on padding."""
    order = sorted(range(len(lengths)), key=lengths.__getitem__)
    return (order[start : start + size] for start in range(0, len(order), size))


def _commonest(counts: Counter[str], least: int, most: int) -> list[str]:
    return [word for word, count in counts.most_common(most) if count >= least]
