"""AMC (Chen and Liu, KDD 2014): must-links with word senses, then cannot-links as well."""

from collections.abc import Iterator

import numpy as np

from lifelong.arrays import Flags, Ints
from lifelong.knowledge import amc_links, matching
from lifelong.knowledge.prior_topics import (
    PriorTopics,
    allowed,
    current_topics,
    link_strengths,
    spelled,
    top_ids,
)
from lifelong.knowledge.records import Link, LinkKind
from lifelong.learners.lda import fit_lda
from lifelong.learners.restart import starting_assignments
from lifelong.learners.stages import Stages
from lifelong.learners.task import Fit, Progress, Task
from lifelong.sampling.amc_passes import Counts, Senses, both_ways, draw_senses, evict
from lifelong.topics import Topics

PROMOTION = 0.5
"""μ: the balls that a must-link adds for each unit of its PMI."""
CANNOT_STAGES = 3


def fit_amc(task: Task, topics: int, random: np.random.Generator, progress: Progress) -> Fit:
    if not task.knowledge.priors:
        return fit_lda(task, topics, random, progress)
    corpus, curated = task.corpus, task.knowledge.curated
    start = starting_assignments(task, topics, random)
    stages = Stages(task, topics, random, progress, start, later=1 + CANNOT_STAGES)
    chain = stages.chain
    counts = Counts(chain.doc_topic, chain.doc_prior, chain.word_topic, chain.word_prior)
    plain_prior = chain.word_prior.copy()
    tokens = type(chain._tokens)(*(c[:-64] for c in chain._tokens))

    priors = PriorTopics.of(task.knowledge.priors, corpus)
    must = allowed(amc_links.must_pairs(priors), "must", corpus, curated)
    must_arrows, directed = both_ways(must)
    sense = amc_links.same_sense(priors, directed)
    amounts = PROMOTION * link_strengths(corpus, directed)
    senses = Senses(sense.indptr.astype(np.int64), sense.indices.astype(np.int64), amounts)
    uniforms = np.empty(2 * len(corpus.words), np.float32)

    cannot = np.empty((0, 2), np.int64)
    for stage in range(1 + CANNOT_STAGES):
        if stage:
            found = amc_links.cannot_pairs(priors, top_ids(chain.urn()))
            cannot = np.unique([*cannot, *allowed(found, "cannot", corpus, curated)], axis=0)
            cannot = cannot.reshape(-1, 2).astype(np.int64)
        cannot_arrows, _ = both_ways(cannot)
        for sweeps, _burned_in in stages.next_stage():
            for _sweep in range(sweeps):
                stages.run(1)
                if len(cannot):
                    random.random(dtype=np.float32, out=uniforms)
                    evict(counts, tokens, corpus.lengths, cannot_arrows, uniforms)
                if len(must):
                    random.random(dtype=np.float32, out=uniforms[: len(corpus.words)])
                    draw_senses(counts, plain_prior, must_arrows, senses, uniforms)
    return _account(task, stages.topics(), stages.sweeps, priors, must, cannot)


def _account(
    task: Task, topics: Topics, sweeps: int, priors: PriorTopics, must: Ints, cannot: Ints
) -> Fit:
    """AMC mines without matching, so the matches only tell which topics are alike."""
    word_topic = topics.topic_word.T

    def links(kind: LinkKind, pairs: Ints, support: Flags, accepted: Flags) -> Iterator[Link]:
        for pair, domains, kept in zip(pairs, support.T, accepted.tolist(), strict=True):
            topic = int(word_topic[pair].prod(axis=0).argmax())
            yield Link(kind, spelled(pair, task.corpus), priors.named(domains), topic, kept)

    together, _ = amc_links.together_and_apart(priors, must)
    _, apart = amc_links.together_and_apart(priors, cannot)
    mined = (
        *links("must", must, together, link_strengths(task.corpus, must) > 0),
        *links("cannot", cannot, apart, np.ones(len(cannot), bool)),
    )
    current = current_topics(word_topic)
    matches = priors.matches(matching.by_distance(priors.weights, current), current)
    return Fit(
        topics, sweeps, priors.named(priors.by_domain(priors.holds).any(axis=1)), matches, mined
    )
