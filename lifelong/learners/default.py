"""The default learner: Gibbs sampling with the urn finds the topics, and word pairs refine them.

docs/models.md explains each step and measures what it adds.
"""

import numpy as np

from lifelong.arrays import Floats
from lifelong.knowledge.curated import obey
from lifelong.knowledge.links import Links
from lifelong.learners.excerpts import completed, excerpt
from lifelong.learners.growth import grown_topics
from lifelong.learners.headwords import Headwords
from lifelong.learners.merging import merged, spare_topics
from lifelong.learners.restart import drawn_assignments
from lifelong.learners.study import Recipe, Study
from lifelong.learners.task import Fit, Progress, Task
from lifelong.sampling.chain import Chain
from lifelong.sampling.refining import Refiner
from lifelong.sampling.settling import MOST_SWEEPS, run_until_settled
from lifelong.settings import USUAL_TOPICS
from lifelong.topics import Topics

_DOC_PRIOR, _WORD_PRIOR = 0.1, 0.15
_SAMPLES = 5
_STEPS, _CONTINUING_STEPS = (40, 30), (0, 8)
"""Of refining: free ones, then ones that also press on the top words."""
_STEPS_BEFORE_MERGING = 15
_SMOOTHING, _SMOOTHING_POWER = 0.08, 0.75
"""A refined topic's prior for a word of mean frequency, and the power of frequency it follows."""
_SMOOTHING_KEPT = 0.2
_ALONE = 0.2
"""What a token counts for when it is its whole document."""


def fit_default(
    task: Task,
    topics: int,
    random: np.random.Generator,
    progress: Progress,
    recipe: Recipe | None = None,
) -> Fit:
    whole, previous, known = task.corpus, task.previous, task.known_documents
    start, steps, sweeps, subjects_from = None, _STEPS, task.settings.sweeps or 0, 0
    if previous is not None and known is not None:
        topics = max(topics, len(previous))
        if 2 * whole.starts[known] >= len(whole.words):
            start = grown_topics(previous, whole, known, topics, random)
            if start.shape[1] > topics:
                topics, subjects_from = start.shape[1], known
            elif known < len(whole) and topics == len(previous) and not sweeps:
                steps = _CONTINUING_STEPS
    corpus = excerpt(whole, topics, subjects_from)
    if start is not None:
        start = start[whole.ids_of(corpus.vocabulary)]
    study = Study(corpus, task.knowledge, recipe or Recipe())
    if start is None or sweeps:
        count = topics + (spare_topics(topics) if start is None else 0)
        first = None if start is None else drawn_assignments(start, corpus, random)
        priors = _DOC_PRIOR, _WORD_PRIOR * _thinning(topics)
        start, sweeps = _sample(
            study,
            Chain(corpus, count, *priors, random, first, task.threads),
            sweeps,
            lambda share: progress(0.6 * share),
        )
    word_topic, links = _refine(study, start, topics, steps, lambda s: progress(0.6 + 0.4 * s))
    return Fit(
        completed(Topics.from_counts(corpus.vocabulary, word_topic), whole),
        sweeps,
        study.lessons.priors,
        study.lessons.kin(word_topic).matches(),
        links.records(word_topic, corpus, study.teachers),
    )


def _thinning(topics: int) -> float:
    """Each topic has its own word prior, so with many topics the priors would drown the text."""
    return float(min(1, USUAL_TOPICS / topics) ** 0.7)


def _sample(study: Study, chain: Chain, asked: int, progress: Progress) -> tuple[Floats, int]:
    """Run as LDA, then as long again with knowledge. Gives the last urns summed, and the sweeps."""
    done, sweeps = 0, asked or 2 * MOST_SWEEPS

    def report(more: int) -> None:
        nonlocal done
        done += more
        progress(done / sweeps)

    if asked:
        chain.run(sweeps // 2, report)
    else:
        sweeps = 2 * run_until_settled(chain, report)
    study.teach(chain)
    chain.run(sweeps // 4, report)
    balls = np.zeros(chain.word_topic.shape)
    for left in range(_SAMPLES, 0, -1):
        chain.run((sweeps - done) // left, report)
        balls += chain.urn()
    return balls, sweeps


def _refine(
    study: Study, start: Floats, topics: int, steps: tuple[int, int], progress: Progress
) -> tuple[Floats, Links]:
    """Fit the own and lent word pairs, from (V, at least `topics`) weights."""
    corpus, (pairs, degrees), (free, pressed) = study.corpus, study.pairs(), steps
    synonyms = study.synonym_promotions(start, degrees)
    smoothing = (
        _SMOOTHING * _thinning(topics) * study.relative_frequencies(_SMOOTHING_POWER)[:, None]
    )
    # A word alone in its document has no pair, and stays where it started.
    alone = _ALONE * corpus.keep_documents(corpus.lengths == 1).word_counts[:, None]

    def refiner_from(word_topic: Floats) -> Refiner:
        given_word = word_topic / word_topic.sum(axis=1, keepdims=True)
        counts = given_word * degrees[:, None]
        return Refiner(pairs, counts, smoothing + given_word * alone, synonyms)

    refiner = refiner_from(start)
    if start.shape[1] > topics:
        for _ in range(_STEPS_BEFORE_MERGING):
            refiner.step()
            progress(0)
        refiner = refiner_from(merged(refiner.balls, topics))
    for step in range(free + pressed):
        if step == free:
            links = study.links(refiner.balls)
            headwords = Headwords(links, degrees.sum())
        refiner.step()
        obey(refiner.balls, study.curated, corpus)
        if step >= free:
            headwords.press(refiner.balls)
        progress(step / (free + pressed))
    return np.maximum(refiner.balls - (1 - _SMOOTHING_KEPT) * smoothing, 1e-4), links
