"""The one way into every learner."""

from collections.abc import Callable
from dataclasses import replace
from importlib import import_module
from typing import TypeAlias

import numpy as np

from lifelong.corpus import Corpus
from lifelong.knowledge.copies import independent
from lifelong.knowledge.curated import obey
from lifelong.knowledge.records import Knowledge
from lifelong.learners.auto import choose_topic_count
from lifelong.learners.identity import continued
from lifelong.learners.neural.extra import require_extra
from lifelong.learners.sizing import topic_count
from lifelong.learners.task import Fit, Progress, Result, Task
from lifelong.settings import NEURAL_MODELS, Settings
from lifelong.topics import Topics

Learner: TypeAlias = Callable[[Task, int, np.random.Generator, Progress], Fit]

_LEARNERS = {
    "lifelong": ("default", "fit_default"),
    "lda": ("lda", "fit_lda"),
    "ltm": ("ltm", "fit_ltm"),
    "hd-ltm": ("ltm", "fit_hd_ltm"),
    "hw-ltm": ("ltm", "fit_hw_ltm"),
    "amc": ("amc", "fit_amc"),
    "ntm": ("neural.ntm", "fit_ntm"),
    "atm": ("neural.atm", "fit_atm"),
    "ecntm": ("neural.ecntm", "fit_ecntm"),
}
"""Module and function, so that a task imports only its own learner."""


def learn(task: Task, progress: Progress | None = None, threads: int = 1) -> Result:
    """Learn one domain. Pure: the same task gives the same result on any number of threads."""
    report = progress or (lambda share: None)
    task = replace(task, knowledge=_usable_knowledge(task), threads=threads)
    count = topic_count(task.corpus, task.settings)
    trials: dict[int, float] = {}
    if task.settings.topics == "auto":
        count, trials = choose_topic_count(task, _fit, report)
    fit = _by_share(_fit(task, count, report))
    topics, corpus = fit.topics, task.corpus
    return Result(
        **vars(fit),
        continues=continued(task.previous, topics, corpus) if task.previous else {},
        trials=trials,
    )


def draft(corpus: Corpus, settings: Settings) -> Topics:
    """Topics without transfer, so that domains which arrive together can be each other's priors."""
    if settings.model in NEURAL_MODELS:  # the default is quicker, and needs no sentence model
        settings = replace(settings, model="lifelong", sweeps=None)
    task = Task(corpus, settings)
    return _by_share(_fit(task, topic_count(corpus, settings), lambda share: None)).topics


def _usable_knowledge(task: Task) -> Knowledge:
    knowledge = task.knowledge
    if not task.settings.transfer:
        return Knowledge(curated=knowledge.curated)
    return replace(knowledge, priors=independent(knowledge.priors, task.corpus))


def _fit(task: Task, count: int, progress: Progress) -> Fit:
    """Run the task's learner, and give a person's links the last word."""
    if task.settings.model in NEURAL_MODELS:
        require_extra(f"the model {task.settings.model}")
    module, function = _LEARNERS[task.settings.model]
    learner: Learner = getattr(import_module(f"lifelong.learners.{module}"), function)
    fit = learner(task, count, np.random.default_rng(task.settings.seed), progress)
    counts = fit.topics.topic_word.T * fit.topics.shares * len(task.corpus.words)
    if obey(counts, task.knowledge.curated, task.corpus):
        return replace(
            fit, topics=Topics.from_counts(task.corpus.vocabulary, counts, **fit.topics.state)
        )
    return fit


def _by_share(fit: Fit) -> Fit:
    """Put the largest topic first, unless the learner's state ties the rows to a network."""
    topics = fit.topics
    order = np.argsort(-topics.shares, kind="stable")
    rows, state = order.argsort(), {}
    for name, array in topics.state.items():
        if name == "assignments":
            state[name] = rows.astype(array.dtype)[array]
        elif name.startswith("topic_"):  # a row for each topic
            state[name] = array[order]
        else:
            return fit
    return replace(
        fit,
        topics=Topics(topics.vocabulary, topics.topic_word[order], topics.shares[order], state),
        matches=tuple(replace(match, topic=int(rows[match.topic])) for match in fit.matches),
        links=tuple(
            link if link.topic is None else replace(link, topic=int(rows[link.topic]))
            for link in fit.links
        ),
    )
