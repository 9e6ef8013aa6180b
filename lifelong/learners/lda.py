"""Plain LDA."""

import numpy as np

from lifelong.learners.task import Fit, Progress, Task
from lifelong.sampling.chain import Chain
from lifelong.topics import Topics


def fit_lda(task: Task, topics: int, random: np.random.Generator, progress: Progress) -> Fit:
    sweeps = task.settings.sweeps or 500
    chain = Chain(task.corpus, topics, 0.1, 0.03, random)
    for done in range(0, sweeps, 20):
        chain.run(min(20, sweeps - done))
        progress(done / sweeps)
    return Fit(Topics.from_counts(task.corpus.vocabulary, chain.urn()), sweeps)
