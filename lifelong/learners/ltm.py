"""LTM (Chen and Liu, ICML 2014), and HD-LTM and HW-LTM (Lei et al.), which match differently."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from lifelong.knowledge import matching
from lifelong.knowledge.cluster_links import ClusterMiner
from lifelong.knowledge.prior_topics import PriorTopics, current_topics
from lifelong.knowledge.records import PriorDomain
from lifelong.learners.lda import fit_lda
from lifelong.learners.stages import Stages
from lifelong.learners.task import Fit, Progress, Task
from lifelong.sampling.chain import promotions


@dataclass(frozen=True)
class _Variant:
    match: matching.Matcher
    promotion: float
    """μ: the balls that a link adds for each unit of its PMI."""
    near_domains_only: bool


def fit_ltm(task: Task, topics: int, random: np.random.Generator, progress: Progress) -> Fit:
    return _fit(task, topics, random, progress, _Variant(matching.by_divergence, 0.3, False))


def fit_hd_ltm(task: Task, topics: int, random: np.random.Generator, progress: Progress) -> Fit:
    return _fit(task, topics, random, progress, _Variant(matching.by_distance, 0.6, True))


def fit_hw_ltm(task: Task, topics: int, random: np.random.Generator, progress: Progress) -> Fit:
    match = matching.by_distance_and_vectors(task.knowledge.vectors, task.corpus)
    return _fit(task, topics, random, progress, _Variant(match, 0.6, True))


def _fit(
    task: Task, topics: int, random: np.random.Generator, progress: Progress, variant: _Variant
) -> Fit:
    if not task.knowledge.priors:
        return fit_lda(task, topics, random, progress)
    stages = Stages(task, topics, random, progress, later=1, in_rounds=True)
    chain = stages.chain
    chosen: Sequence[PriorDomain] = task.knowledge.priors
    if variant.near_domains_only:
        chosen = matching.near_domains(chosen, task.corpus, chain.urn())
    priors = PriorTopics.of(chosen, task.corpus, first_round=bool(stages.lesson))
    miner = ClusterMiner.of(priors, task.corpus, task.knowledge.curated)

    for sweeps, burned_in in stages.next_stage():
        if burned_in:  # as the last stretch always is
            current = current_topics(chain.urn())
            clusters = variant.match(priors.weights, current)
            rows, linked = miner.mine(clusters, topics)
            amounts = variant.promotion * miner.strengths[linked]
            pairs = miner.pairs[linked]
            chain.promotions = promotions(
                pairs.ravel(), pairs[:, ::-1].ravel(), rows.repeat(2), amounts.repeat(2)
            )
        chain.run(sweeps, stages.report)

    drawn_on = tuple(priors.names[domain] for domain in np.unique(priors.domains[clusters >= 0]))
    matches, links = priors.matches(clusters, current), miner.links(clusters, topics)
    return Fit(stages.topics(), stages.sweeps, drawn_on, matches, links)
