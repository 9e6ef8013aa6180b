"""Must-links and cannot-links among each topic's leading words.

C is the number of leading words, so a (K, C, C) array has a value for each pair within a topic.
"""

from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np

from lifelong.arrays import Flags, Floats, Ints
from lifelong.cooccurrence import documents_holding
from lifelong.corpus import Corpus
from lifelong.knowledge.curated import barred_pairs
from lifelong.knowledge.records import Link, LinkKind
from lifelong.knowledge.teachers import Teacher

LEADING_WORDS = 28
_LISTED_WORDS = 12
"""Links are recorded among this many of each topic's top words."""
_LEAST_SUPPORT = 2
_TOKENS_READ = 400_000
_PRIOR_DOCUMENTS = 1.0
"""What a link's lift elsewhere is worth here, in shared documents."""
_CLEAR_LIFT, _CLEAR_COUNT = 1.8, 2.0


@dataclass(frozen=True, eq=False)
class Mined:
    """The links of one kind."""

    votes: Flags
    """(teachers, K, C, C): who backs each pair."""
    proposed: Flags
    accepted: Flags
    """Proposed, and not contradicted by the domain's own text."""


@dataclass(frozen=True, eq=False)
class Links:
    words: Ints
    """(K, C)."""
    kinds: dict[LinkKind, Mined]
    affinity: Floats
    """(K, C, C): from 0 to 1, how surely two words go together, given own text and links."""

    @classmethod
    def mine(
        cls,
        word_topic: Floats,
        corpus: Corpus,
        teachers: Sequence[Teacher],
        curated: Iterable[Link],
        kinds: Collection[LinkKind],
    ) -> Self:
        words = np.argsort(-word_topic.T, axis=1, kind="stable")[:, :LEADING_WORDS]
        own, own_chance = _seen_and_expected(corpus.thinned(_TOKENS_READ), words)
        taught = np.array([_seen_and_expected(each.corpus, words) for each in teachers])
        seen, chance = taught.reshape(-1, 2, *own.shape).swapaxes(0, 1)

        together, apart = (seen >= 3) & (seen >= 2 * chance), (chance >= 2) & (seen <= chance)
        ayes, noes = together.sum(axis=0), apart.sum(axis=0)
        support = min(_LEAST_SUPPORT, max(len(teachers), 1))
        spread = np.sqrt(own_chance)
        rules: dict[LinkKind, tuple[Flags, Flags, Flags]] = {
            "must": (together, (ayes >= support) & (ayes > noes), own >= own_chance - spread),
            "cannot": (
                apart,
                (noes >= support) & (noes > 2 * ayes),
                own <= own_chance + 2 * spread + 1,
            ),
        }
        distinct = ~np.eye(words.shape[1], dtype=bool)
        mined, linked = {}, np.zeros(own.shape, bool)
        for kind in kinds:
            votes, proposed, borne_out = rules[kind]
            proposed &= distinct
            for first, second in barred_pairs(curated, kind, corpus):
                either = (words == first) | (words == second)
                proposed &= ~(either[:, :, None] & either[:, None])
            mined[kind] = Mined(votes, proposed, proposed & borne_out)
            linked |= mined[kind].accepted

        lift_elsewhere = np.where(linked, (seen.sum(axis=0) + 1) / (chance.sum(axis=0) + 1), 1)
        lift = (own + _PRIOR_DOCUMENTS) / (own_chance + _PRIOR_DOCUMENTS / lift_elsewhere)
        affinity = soft_step(lift, _CLEAR_LIFT, 4) * soft_step(lift * own_chance, _CLEAR_COUNT, 2)
        return cls(words, mined, (affinity * distinct).astype(np.float32))

    def arrows(self, tokens: Floats) -> tuple[Ints, Ints, Ints, Floats]:
        """The must-links as sources, targets, topics and strengths.

        A common word promotes a rare one no further than in proportion to the rare one's `tokens`.
        """
        must = self.kinds["must"].accepted if "must" in self.kinds else np.zeros((0, 0, 0), bool)
        topics, first, second = np.nonzero(must)
        sources, targets = self.words[topics, first], self.words[topics, second]
        fair = np.minimum(tokens[targets] / tokens[sources], 1)
        return sources, targets, topics, self.affinity[topics, first, second] * fair

    def records(
        self, word_topic: Floats, corpus: Corpus, teachers: Sequence[Teacher]
    ) -> tuple[Link, ...]:
        """The links among the words that users see, each under the topic it matters most to."""
        weights = np.take_along_axis(word_topic.T, self.words, axis=1)
        shown = (-weights).argsort(axis=1, kind="stable").argsort(axis=1) < _LISTED_WORDS
        visible = np.triu(shown[:, :, None] & shown[:, None])
        found: dict[tuple[str, str], Link] = {}
        for kind, mined in self.kinds.items():
            cells = np.argwhere(mined.proposed & visible)
            stakes = weights[cells[:, 0], cells[:, 1]] * weights[cells[:, 0], cells[:, 2]]
            for k, a, b in cells[np.argsort(-stakes, kind="stable")].tolist():
                first, second = sorted(corpus.vocabulary[w] for w in self.words[k, [a, b]])
                backers = np.flatnonzero(mined.votes[:, k, a, b]).tolist()
                support = tuple(teachers[j].prior.name for j in backers)
                link = Link(kind, (first, second), support, k, bool(mined.accepted[k, a, b]))
                found.setdefault(link.words, link)
        return tuple(found.values())


def soft_step(values: Floats, middle: Floats | float, steepness: float) -> Floats:
    """Rises from 0 to 1, passing a half where the values reach `middle`."""
    ratios = np.clip(middle / np.maximum(values, 1e-9), 1e-2, 1e2)
    stepped: Floats = 1 / (1 + ratios**steepness)
    return stepped


def _seen_and_expected(corpus: Corpus, words: Ints) -> tuple[Floats, Floats]:
    """The documents that hold each pair, and as many as would if words were independent."""
    seen = documents_holding(corpus, words)
    alone = seen.diagonal(axis1=1, axis2=2)
    return seen, alone[:, :, None] * alone[:, None] / np.float32(len(corpus))
