"""AMC (Chen and Liu, KDD 2014): must-links with word senses, then cannot-links as well."""

from collections.abc import Iterator, Sequence

import numpy as np

from lifelong.arrays import Flags, Ints
from lifelong.corpus import Corpus
from lifelong.knowledge import amc_links, matching
from lifelong.knowledge.prior_topics import (
    PriorTopics,
    allowed,
    current_topics,
    link_strengths,
    spelled,
    top_ids,
)
from lifelong.knowledge.records import Link, LinkKind, PriorDomain
from lifelong.learners.lda import fit_lda
from lifelong.learners.stages import WORD_PRIOR, Stages, settles
from lifelong.learners.task import Fit, Progress, Task
from lifelong.sampling.amc_passes import Senses, both_ways, run_amc
from lifelong.topics import Topics

PROMOTION = 0.5
"""μ: the balls that a must-link adds for each unit of its PMI."""
CANNOT_STAGES = 3


def fit_amc(task: Task, topics: int, random: np.random.Generator, progress: Progress) -> Fit:
    if not task.knowledge.priors:
        return fit_lda(task, topics, random, progress)
    corpus, curated = task.corpus, task.knowledge.curated
    stages = Stages(task, topics, random, progress, later=1 + CANNOT_STAGES)
    chain = stages.chain
    priors = PriorTopics.of(_teachers(task.knowledge.priors), corpus)
    must = allowed(amc_links.must_pairs(priors), "must", corpus, curated)
    senses = _senses(priors, must, corpus)

    cannot = np.empty((0, 2), np.int64)
    for stage in range(1 + CANNOT_STAGES):
        if stage:
            more = amc_links.cannot_pairs(priors, top_ids(chain.urn()))
            cannot = np.unique(
                np.vstack([cannot, allowed(more, "cannot", corpus, curated)]), axis=0
            )
        arrows, _ = both_ways(cannot)
        for sweeps, _burned_in in stages.next_stage():
            run_amc(chain, sweeps, corpus.lengths, senses, arrows, random, stages.report)
    return _account(task, stages.topics(), stages.sweeps, priors, must, cannot)


def _teachers(priors: Sequence[PriorDomain]) -> Sequence[PriorDomain]:
    """The paper mines large domains only. Small ones stand in while there are too few of those."""
    large = [prior for prior in priors if settles(prior.corpus, len(prior.topics))]
    return large if len(large) >= amc_links.LEAST_APART else priors


def _senses(priors: PriorTopics, must: Ints, corpus: Corpus) -> Senses:
    """A link that the domain rejects can still be drawn, and then promotes only its neighbours."""
    arrows, directed = both_ways(must)
    alike = amc_links.same_sense(priors, directed)
    starts, members = alike.indptr.astype(np.int64), alike.indices.astype(np.int64)
    return Senses(arrows, starts, members, PROMOTION * link_strengths(corpus, directed), WORD_PRIOR)


def _account(
    task: Task, topics: Topics, sweeps: int, priors: PriorTopics, must: Ints, cannot: Ints
) -> Fit:
    """AMC mines without matching, so the matches only tell which topics are alike."""
    word_topic = topics.topic_word.T

    def links(kind: LinkKind, pairs: Ints, support: Flags, accepted: Flags) -> Iterator[Link]:
        rows = word_topic[pairs].prod(axis=1).argmax(axis=1).tolist()
        for pair, domains, row, kept in zip(pairs, support.T, rows, accepted.tolist(), strict=True):
            yield Link(kind, spelled(pair, task.corpus), priors.named(domains), row, kept)

    together, _ = amc_links.together_and_apart(priors, must)
    _, apart = amc_links.together_and_apart(priors, cannot)
    mined = (
        *links("must", must, together, link_strengths(task.corpus, must) > 0),
        *links("cannot", cannot, apart, np.ones(len(cannot), bool)),
    )
    current = current_topics(word_topic)
    matches = priors.matches(matching.by_distance(priors.weights, current), current)
    drawn_on = priors.named(priors.by_domain(priors.holds).sum(axis=1) > 0)
    return Fit(topics, sweeps, drawn_on, matches, mined)
