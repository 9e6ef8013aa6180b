"""What the default learner makes of one domain's text and its lessons."""

from dataclasses import dataclass

import numpy as np

from lifelong.arrays import Floats
from lifelong.cooccurrence import Bags, Pairs
from lifelong.corpus import Corpus
from lifelong.knowledge.lessons import OWN_DAMPING, Lessons
from lifelong.knowledge.links import Links
from lifelong.knowledge.records import Knowledge, LinkKind
from lifelong.knowledge.teachers import lent_bags
from lifelong.sampling.chain import NO_PROMOTIONS, Chain, promotions
from lifelong.sampling.sweep import EVERY_TOPIC, Promotions

_LINK_PROMOTION = 0.1
_INHERITED = 0.2
"""The balls that a topic inherits from its kin, as a share of a mean topic's tokens."""
_SYNONYM_BALLS, _SYNONYM_POWER = 1.5, 0.35
"""The balls promoted to a word of mean frequency, and the power of frequency that they follow."""


@dataclass(frozen=True)
class Recipe:
    """The parts of transfer that can be switched off, to measure what each adds."""

    lent_pairs: bool = True
    link_kinds: tuple[LinkKind, ...] = ("must", "cannot")


class Study:
    def __init__(self, corpus: Corpus, knowledge: Knowledge, recipe: Recipe) -> None:
        self.corpus, self.curated, self._recipe = corpus, knowledge.curated, recipe
        self._own = Bags.of(corpus, OWN_DAMPING).worth(len(corpus.words))
        self._frequencies = self._own.degrees + 1
        self.lessons = Lessons.of(knowledge, corpus)
        self.teachers = self.lessons.teachers

    def pairs(self) -> tuple[Pairs, Floats]:
        """Of the own documents and those that the teachers lend, with each word's part in them."""
        bags = self._own
        if self.teachers and self._recipe.lent_pairs:
            bags = Bags.joined([bags, lent_bags(self.teachers, self._frequencies)])
        return bags.pairs(), bags.degrees

    def links(self, word_topic: Floats) -> Links:
        kinds = self._recipe.link_kinds
        return Links.mine(word_topic, self.corpus, self.teachers, self.curated, kinds)

    def teach(self, chain: Chain) -> None:
        """Give a burnt-in chain its inherited balls, must-links and synonyms."""
        urn, tokens = chain.urn(), self.corpus.word_counts.astype(np.float32)
        chain.promotions = self.synonym_promotions(urn, tokens)
        if self.teachers:
            inherited = _INHERITED * len(self.corpus.words) / chain.topics
            chain.word_prior += inherited * self.lessons.kin(urn).inheritance(self._frequencies)
            sources, targets, topics, strengths = self.links(urn).arrows(tokens)
            must = promotions(sources, targets, topics, _LINK_PROMOTION * strengths)
            chain.promotions = Promotions._make(map(np.append, chain.promotions, must))

    def synonym_promotions(self, word_topic: Floats, tokens: Floats) -> Promotions:
        synonyms, trusted = self.lessons.synonyms, self.lessons.trust_in_synonyms(word_topic)
        if not (synonyms and trusted):
            return NO_PROMOTIONS
        balls = trusted * _SYNONYM_BALLS * self.relative_frequencies(_SYNONYM_POWER)
        sources, targets, amounts = synonyms.arrows(balls, tokens)
        return promotions(sources, targets, np.full(len(sources), EVERY_TOPIC), amounts)

    def relative_frequencies(self, power: float) -> Floats:
        relative: Floats = (self._frequencies / self._frequencies.mean()) ** power
        return relative
