"""Plain LDA at the papers' settings, which is also their round 0."""

import numpy as np

from lifelong.learners.restart import starting_assignments
from lifelong.learners.stages import Stages
from lifelong.learners.task import Fit, Progress, Task


def fit_lda(task: Task, topics: int, random: np.random.Generator, progress: Progress) -> Fit:
    start = starting_assignments(task, topics, random)
    stages = Stages(task, topics, random, progress, start, later=0)
    return Fit(stages.topics(), stages.sweeps)
