"""Plain LDA at the papers' settings, which is also their round 0."""

import numpy as np

from lifelong.learners.stages import Stages
from lifelong.learners.task import Fit, Progress, Task


def fit_lda(task: Task, topics: int, random: np.random.Generator, progress: Progress) -> Fit:
    stages = Stages(task, topics, random, progress)
    return Fit(stages.topics(), stages.sweeps)
