"""Small domains with planted subjects."""

from dataclasses import replace

import numpy as np
import pytest

from lifelong.corpus import Corpus
from lifelong.knowledge.records import Knowledge, PriorDomain
from lifelong.learners.task import Task
from lifelong.settings import Settings
from lifelong.topics import Topics

SUBJECTS = [[f"{letter}{number}" for number in range(15)] for letter in "abcd"]


def planted_corpus(seed, documents=200, length=6, subjects=SUBJECTS):
    random = np.random.default_rng(seed)
    return Corpus.of(
        random.choice(subjects[row % len(subjects)], length).tolist() for row in range(documents)
    )


def prior_domain(name, subjects=SUBJECTS, seed=1):
    """Each topic is spread evenly over one subject's words."""
    words = tuple(sorted({word for subject in subjects for word in subject}))
    counts = np.array([[word in subject for subject in subjects] for word in words], float)
    corpus = planted_corpus(seed, subjects=subjects).onto(words)
    return PriorDomain(name, 0.5, corpus, Topics.from_counts(words, counts))


@pytest.fixture
def subjects():
    return SUBJECTS


@pytest.fixture
def planted():
    return planted_corpus


@pytest.fixture
def prior():
    return prior_domain


@pytest.fixture
def task():
    """Makes a task with six prior domains that all know the planted subjects."""

    def make(model, topics=4, sweeps=200, **changes):
        priors = tuple(prior_domain(f"prior{seed}", seed=seed) for seed in range(1, 7))
        settings = Settings(model, topics, sweeps)
        return replace(Task(planted_corpus(0), settings, Knowledge(priors)), **changes)

    return make
