"""From a task to a fit, alike for every network."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Protocol

import numpy as np
import torch
from torch import Generator, Tensor

from lifelong import cooccurrence
from lifelong.arrays import Flags, Floats, Ints
from lifelong.corpus import Corpus
from lifelong.knowledge.lessons import Lessons
from lifelong.learners.neural.bags import Bags
from lifelong.learners.neural.clusters import cluster_topics
from lifelong.learners.neural.runtime import (
    choose_device,
    seeded,
    steady_arithmetic,
    weights_from_bytes,
    weights_to_bytes,
)
from lifelong.learners.neural.start import continued, first_members, word_features
from lifelong.learners.neural.training import (
    Penalty,
    Plan,
    Trainee,
    current_topics,
    refuse_collapse,
    train,
)
from lifelong.learners.neural.transfer import Guidance
from lifelong.learners.task import Fit, Progress, Task
from lifelong.settings import Settings
from lifelong.topics import Topics

_HELD_SHARE = 0.1
_HELD_DOCUMENTS = 100, 1000
"""With fewer, validation is noise, and training has a fixed length. More would be a waste."""
_FULL_KL_LENGTH = 20
_SHARE_STEPS = 100


@dataclass(frozen=True, eq=False)
class Outset:
    """What a network is built from."""

    corpus: Corpus
    bags: Bags
    settings: Settings
    members: Ints
    """(D,): each document's first topic."""
    topic_word: Tensor
    """(K, V): the first topics."""
    word_features: Floats
    """(V, dimensions)."""
    guidance: Penalty
    """What other domains add to the loss."""
    stream: Generator

    @cached_property
    def mean_length(self) -> float:
        return len(self.corpus.words) / int(np.count_nonzero(self.corpus.lengths))

    @property
    def kl_weight(self) -> float:
        """A few words cannot pay for a whole KL term, so the encoder would learn to say nothing."""
        return min(1, self.mean_length / _FULL_KL_LENGTH)


class Learner(Trainee, Protocol):
    @property
    def carried(self) -> Mapping[str, int | None]:
        """The weights that a grown domain goes on from, as prefixes of their names, each with
        its axis of words if it has one. The first prefix that fits counts."""


def fit_network(
    build: Callable[[Outset], Learner],
    task: Task,
    topics: int,
    random: np.random.Generator,
    progress: Progress,
) -> Fit:
    if not task.settings.reads_sentences:  # a comparison hands one corpus to several models
        task = replace(task, corpus=replace(task.corpus, embeddings=None))
    corpus, device = task.corpus, choose_device(task.settings.device)
    with steady_arithmetic():
        stream, held = seeded(random, device), _held_out(corpus, task.settings, random)
        lessons = Lessons.of(task.knowledge, corpus)
        features = word_features(corpus, lessons, topics, random)
        members = first_members(task, topics, features, random)
        first = cluster_topics(corpus.keep_documents(~held), members[~held], topics)
        guidance = Guidance(task, lessons, first, stream)
        start = torch.as_tensor(first, device=device)
        bags = Bags.of(corpus, device)
        learner = build(
            Outset(corpus, bags, task.settings, members, start, features, guidance.penalty, stream)
        )
        if previous := continued(task, topics):
            _carry_over(learner, previous, corpus)
        epochs = train(learner, _plan(corpus, held, task.settings), random, progress)
        topic_word = current_topics(learner)
    refuse_collapse(topic_word)
    state = {
        name: np.frombuffer(weights_to_bytes(part), np.uint8)
        for name, part in learner.network.items()
    }
    learned = Topics(corpus.vocabulary, topic_word, _shares(topic_word, corpus), state)
    return guidance.account(learned, epochs)


def _held_out(corpus: Corpus, settings: Settings, random: np.random.Generator) -> Flags:
    """Only a document of two words or more has anything to predict."""
    eligible = random.permutation(np.flatnonzero(corpus.lengths > 1))
    count, held = int(len(eligible) * _HELD_SHARE), np.zeros(len(corpus), bool)
    if settings.sweeps is None and count >= _HELD_DOCUMENTS[0]:
        held[eligible[: min(count, _HELD_DOCUMENTS[1])]] = True
    return held


def _plan(corpus: Corpus, held: Flags, settings: Settings) -> Plan:
    """ATM has no likelihood, so every network is validated by what its topics predict."""
    documents = np.flatnonzero(corpus.lengths)
    if not held.any():
        return Plan(documents, documents, None, settings.sweeps)
    pairs = cooccurrence.Bags.of(corpus.keep_documents(held), damping=1).pairs()

    def gain(topic_word: Floats) -> float:
        joint = topic_word.T * _shares(topic_word, corpus) + 1e-20
        return cooccurrence.pair_gain(joint / joint.sum(axis=1, keepdims=True), pairs)

    return Plan(documents, documents[~held[documents]], gain, None)


def _shares(topic_word: Floats, corpus: Corpus) -> Floats:
    """(K,): the mixture of the topics that best explains the word frequencies, by EM."""
    frequency = (corpus.word_counts / len(corpus.words)).astype(np.float32)
    shares: Floats = np.full(len(topic_word), 1 / len(topic_word), np.float32)
    for _ in range(_SHARE_STEPS):
        shares = shares * (topic_word @ (frequency / (shares @ topic_word + 1e-20))) + 1e-9
    shares /= shares.sum()
    return shares


def _carry_over(learner: Learner, previous: Topics, corpus: Corpus) -> None:
    """Words are matched by spelling; a new word keeps its fresh weights."""
    stored = {
        f"{part}.{name}": weight
        for part in previous.state.keys() & learner.network.keys()
        for name, weight in weights_from_bytes(previous.state[part].tobytes()).items()
    }
    ids = torch.as_tensor(corpus.ids_of(previous.vocabulary)).long()
    for name, weight in learner.network.state_dict().items():
        axes = [axis for prefix, axis in learner.carried.items() if name.startswith(prefix)]
        if not axes or name not in stored:
            continue
        old = stored[name].to(weight.device)
        if axes[0] is None and weight.shape == old.shape:  # a folder's sentence model may change
            weight.copy_(old)
        elif axes[0] is not None:
            weight.movedim(axes[0], 0)[ids[ids >= 0]] = old.movedim(axes[0], 0)[ids >= 0]
