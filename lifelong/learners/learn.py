"""The one way into every learner."""

from collections.abc import Callable
from dataclasses import replace
from importlib import import_module
from typing import TypeAlias

import numpy as np

from lifelong.corpus import Corpus
from lifelong.knowledge.records import Knowledge
from lifelong.learners.inference import infer
from lifelong.learners.sizing import topic_count
from lifelong.learners.task import Fit, Progress, Result, Task
from lifelong.settings import Settings
from lifelong.topics import Topics

Learner: TypeAlias = Callable[[Task, int, np.random.Generator, Progress], Fit]

_LEARNERS = {
    "lifelong": ("lda", "fit_lda"),
    "lda": ("lda", "fit_lda"),
    "ltm": ("ltm", "fit_ltm"),
    "hd-ltm": ("ltm", "fit_hd_ltm"),
    "hw-ltm": ("ltm", "fit_hw_ltm"),
    "amc": ("amc", "fit_amc"),
}
"""Module and function, so that a task imports only its own learner."""


def learn(task: Task, progress: Progress | None = None) -> Result:
    """Learn one domain. Pure: the same task gives the same result on any thread."""
    if not task.settings.transfer:
        task = replace(task, knowledge=Knowledge(curated=task.knowledge.curated))
    module, function = _LEARNERS[task.settings.model]
    learner: Learner = getattr(import_module(f"lifelong.learners.{module}"), function)
    count = topic_count(task.corpus, task.settings)
    random = np.random.default_rng(task.settings.seed)
    fit = learner(task, count, random, progress or (lambda share: None))
    return Result(**vars(fit), doc_topic=infer(fit.topics, task.corpus))


def draft(corpus: Corpus, settings: Settings) -> Topics:
    """Topics without transfer, so that domains which arrive together can be each other's priors."""
    return learn(Task(corpus, replace(settings, transfer=False))).topics
