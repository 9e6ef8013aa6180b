"""The default learner: Gibbs sampling with the urn finds the topics, and word pairs refine them.

docs/models.md explains each step and measures what it adds.
"""

from dataclasses import dataclass

import numpy as np

from lifelong.arrays import Floats
from lifelong.cooccurrence import Bags, pair_gain
from lifelong.knowledge.curated import obey
from lifelong.knowledge.kin import Kin
from lifelong.knowledge.links import Links
from lifelong.knowledge.records import LinkKind
from lifelong.knowledge.synonyms import Synonyms
from lifelong.knowledge.teachers import find_teachers, lent_bags, trust
from lifelong.learners.growth import grown_topics
from lifelong.learners.headwords import Headwords
from lifelong.learners.restart import drawn_assignments
from lifelong.learners.task import Fit, Progress, Task
from lifelong.sampling.chain import NO_PROMOTIONS, Chain, promotions
from lifelong.sampling.refining import Refiner
from lifelong.sampling.sweep import EVERY_TOPIC, Promotions
from lifelong.topics import Topics

_DOC_PRIOR, _WORD_PRIOR = 0.1, 0.2
_SWEEPS, _SWEEP_BUDGET = (150, 600), 100_000_000
"""A large domain settles in fewer sweeps: the budget of token draws, within these bounds."""
_SAMPLES = 5
_LINK_PROMOTION = 0.1
_INHERITED = 0.2
"""The balls that a topic inherits from its kin, as a share of a mean topic's tokens."""
_SYNONYM_BALLS, _SYNONYM_POWER = 1.5, 0.35
"""The balls promoted to a word of mean frequency, and the power of frequency that they follow."""
_SMOOTHING, _SMOOTHING_POWER = 0.08, 0.75
"""Likewise, a word's prior in each topic while refining."""
_SMOOTHING_KEPT = 0.2
_DAMPING = 0.5
_STEPS, _PRESSED_STEPS, _CONTINUING_STEPS = 50, 30, 8
_ALONE = 0.2
"""What a token counts for when it is its whole document."""
_TEST_TOKENS = 15_000
"""The own text on which prior knowledge is tested."""


@dataclass(frozen=True)
class Recipe:
    """The parts of transfer that can be switched off, to measure what each adds."""

    lent_pairs: bool = True
    link_kinds: tuple[LinkKind, ...] = ("must", "cannot")


def fit_default(
    task: Task,
    topics: int,
    random: np.random.Generator,
    progress: Progress,
    recipe: Recipe = Recipe(),
) -> Fit:
    corpus, previous, known = task.corpus, task.previous, task.known_documents
    study = _Study(task, recipe)
    start, sweeps, steps = None, int(np.clip(_SWEEP_BUDGET // len(corpus.words), *_SWEEPS)), None
    if previous is not None and known is not None:
        topics = max(topics, len(previous))
        if 2 * corpus.starts[known] >= len(corpus.words):
            start, sweeps = grown_topics(previous, corpus, known, topics, random), 0
            topics = start.shape[1]
            if known < len(corpus) and topics == len(previous):
                steps = 0, _CONTINUING_STEPS
    if sweeps := task.settings.sweeps or sweeps:
        first = None if start is None else drawn_assignments(start, corpus, random)
        chain = Chain(corpus, topics, _DOC_PRIOR, _WORD_PRIOR, random, first)
        start = study.sample(chain, sweeps, lambda share: progress(0.6 * share))
    assert start is not None
    free, pressed = steps or (_STEPS, _PRESSED_STEPS)
    word_topic, links = study.refine(
        start, free, pressed, lambda share: progress(0.6 + 0.4 * share)
    )
    return Fit(
        Topics.from_counts(corpus.vocabulary, word_topic),
        sweeps,
        tuple(teacher.prior.name for teacher in study.teachers),
        study.kin(word_topic).matches(),
        links.records(word_topic, corpus, study.teachers),
    )


class _Study:
    """One domain's text with the knowledge that has passed its test."""

    def __init__(self, task: Task, recipe: Recipe) -> None:
        self._corpus, self._recipe, self._curated = task.corpus, recipe, task.knowledge.curated
        self._own = Bags.of(task.corpus, _DAMPING).worth(len(task.corpus.words))
        self._frequencies = self._own.degrees + 1
        self._test = Bags.of(task.corpus.thinned(_TEST_TOKENS), _DAMPING).pairs()
        self._synonyms = Synonyms.of(task.knowledge.vectors, task.corpus)
        self.teachers = find_teachers(task.knowledge.priors, task.corpus, self._test)

    def sample(self, chain: Chain, sweeps: int, progress: Progress) -> Floats:
        """Run half the sweeps as LDA and half with knowledge. Gives P(topic | word), (V, K)."""
        done = 0

        def report(more: int) -> None:
            nonlocal done
            done += more
            progress(done / sweeps)

        chain.run(sweeps // 2, report)
        self._teach(chain)
        chain.run(sweeps // 4, report)
        balls = np.zeros(chain.word_topic.shape)
        for left in range(_SAMPLES, 0, -1):
            chain.run((sweeps - done) // left, report)
            balls += chain.urn()
        balls /= balls.sum(axis=1, keepdims=True)
        return balls

    def refine(
        self, given_word: Floats, free: int, pressed: int, progress: Progress
    ) -> tuple[Floats, Links]:
        """Fit the own and lent pairs; the last steps also press on the top words."""
        bags = self._own
        if self.teachers and self._recipe.lent_pairs:
            bags = Bags.joined([bags, lent_bags(self.teachers, self._frequencies)])
        smoothing = _SMOOTHING * self._relative_frequencies(_SMOOTHING_POWER)[:, None]
        start = given_word * (bags.degrees[:, None] + smoothing)
        synonyms = self._synonym_promotions(start, bags.degrees)
        # A word alone in its document has no pair, and stays where it started.
        alone = _ALONE * self._corpus.keep_documents(self._corpus.lengths == 1).word_counts
        refiner = Refiner(bags.pairs(), start, smoothing + given_word * alone[:, None], synonyms)

        def step(number: int) -> None:
            refiner.step()
            obey(refiner.balls, self._curated, self._corpus)
            progress(number / (free + pressed))

        for number in range(free):
            step(number)
        links = self._links(refiner.balls)
        headwords = Headwords(links, bags.degrees.sum())
        for number in range(free, free + pressed):
            step(number)
            headwords.press(refiner.balls)
        word_topic = refiner.balls - (1 - _SMOOTHING_KEPT) * smoothing
        return np.maximum(word_topic, 1e-4), links

    def kin(self, word_topic: Floats) -> Kin:
        return Kin.of(word_topic, self.teachers, self._synonyms)

    def _teach(self, chain: Chain) -> None:
        urn, tokens = chain.urn(), self._corpus.word_counts.astype(np.float32)
        chain.promotions = self._synonym_promotions(urn, tokens)
        if self.teachers:
            inherited = _INHERITED * len(self._corpus.words) / chain.topics
            chain.word_prior += inherited * self.kin(urn).inheritance(self._frequencies)
            sources, targets, topics, strengths = self._links(urn).arrows(tokens)
            must = promotions(sources, targets, topics, _LINK_PROMOTION * strengths)
            chain.promotions = Promotions._make(map(np.append, chain.promotions, must))

    def _synonym_promotions(self, word_topic: Floats, tokens: Floats) -> Promotions:
        """As strong as the neighbours' guesses at each word's topics prove on the own text."""
        synonyms = self._synonyms
        trusted = trust(pair_gain(synonyms.guess(word_topic), self._test)) if synonyms else 0
        if not (synonyms and trusted):
            return NO_PROMOTIONS
        balls = trusted * _SYNONYM_BALLS * self._relative_frequencies(_SYNONYM_POWER)
        sources, targets, amounts = synonyms.arrows(balls, tokens)
        return promotions(sources, targets, np.full(len(sources), EVERY_TOPIC), amounts)

    def _links(self, word_topic: Floats) -> Links:
        kinds = self._recipe.link_kinds
        return Links.mine(word_topic, self._corpus, self.teachers, self._curated, kinds)

    def _relative_frequencies(self, power: float) -> Floats:
        relative: Floats = (self._frequencies / self._frequencies.mean()) ** power
        return relative
