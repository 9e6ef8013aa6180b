"""The knowledge that has passed a test on a domain's own word pairs."""

from dataclasses import dataclass
from typing import Self

from lifelong.arrays import Floats
from lifelong.cooccurrence import Bags, Pairs, pair_gain
from lifelong.corpus import Corpus
from lifelong.knowledge.kin import Kin
from lifelong.knowledge.records import Knowledge
from lifelong.knowledge.synonyms import Synonyms
from lifelong.knowledge.teachers import Teacher, find_teachers, trust

OWN_DAMPING = 0.5
_TEST_TOKENS = 15_000


@dataclass(frozen=True, eq=False)
class Lessons:
    teachers: list[Teacher]
    synonyms: Synonyms | None
    test: Pairs

    @classmethod
    def of(cls, knowledge: Knowledge, corpus: Corpus) -> Self:
        test = Bags.of(corpus.thinned(_TEST_TOKENS), OWN_DAMPING).pairs()
        teachers = find_teachers(knowledge.priors, corpus, test)
        return cls(teachers, Synonyms.of(knowledge.vectors, corpus), test)

    @property
    def priors(self) -> tuple[str, ...]:
        return tuple(teacher.prior.name for teacher in self.teachers)

    def kin(self, word_topic: Floats) -> Kin:
        return Kin.of(word_topic, self.teachers, self.synonyms)

    def trust_in_synonyms(self, word_topic: Floats) -> float:
        """From 0 to 1, as the neighbours' guesses at each word's topics prove on the own text."""
        return trust(pair_gain(self.synonyms.guess(word_topic), self.test)) if self.synonyms else 0
