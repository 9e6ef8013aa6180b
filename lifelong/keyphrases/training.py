"""Fitting the generator: the topic model alone, an epoch with it frozen, then both together."""

import math
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
import safetensors.torch
import torch
from torch import Generator, Tensor, nn

from lifelong.keyphrases.beam import beam_search
from lifelong.keyphrases.embeddings import FindVectors, first_embeddings
from lifelong.keyphrases.lesson import Lesson
from lifelong.keyphrases.measures import DEPTH, evaluate
from lifelong.keyphrases.network import TAKG, Reading
from lifelong.keyphrases.posts import Post, written
from lifelong.keyphrases.vocabulary import Batch, by_length
from lifelong.learners.neural.bags import Bags
from lifelong.learners.neural.clusters import cluster_topics, clusters, document_points, word_axes
from lifelong.learners.neural.gsm import SparseGSM
from lifelong.learners.neural.runtime import seeded

_BATCH, _FEWEST_BATCHES = 32, 25
_RATE, _SETBACKS = 3e-3, 3
_TOPIC_BATCH, _TOPIC_EPOCHS, _MOST_TOPIC_STEPS = 256, 12, 2000
_KL_WEIGHT = 0.5  # at full weight, the topics of short posts collapse


class Epoch(NamedTuple):
    """How the generator alone did on the tuning posts."""

    loss: float
    """In nats for each word of their phrases."""
    map_at_5: float

    @property
    def merit(self) -> float:
        """Rankings go on improving after the loss has turned, so it mostly breaks ties."""
        return self.map_at_5 - self.loss


class Training:
    """Each epoch draws from a stream of its own, so a resumed run ends where a whole one does."""

    def __init__(self, lesson: Lesson, device: torch.device) -> None:
        self.lesson, self.device = lesson, device
        self.epochs: list[Epoch] = []
        self.network = TAKG(lesson.vocabulary, lesson.settings, seeded(self._random(0), device))
        self._optimiser = torch.optim.Adam(self.network.parameters(), _RATE, fused=True)
        self._best: dict[str, Tensor] = {}

    def start(self, find: FindVectors | None = None) -> int:
        """Prepare the embeddings and the topic model. Returns how many words had a vector."""
        embeddings, found = first_embeddings(self.lesson, find, self._random(0))
        self.network.start_from(torch.as_tensor(embeddings, device=self.device))
        if self.network.topic_model is not None:
            self._fit_topics(self.network.topic_model)
        return found

    def run(self) -> Iterator[Epoch]:
        """The epochs left after `start` or `resume`. The network ends as it was at the best."""
        while len(self.epochs) < self.lesson.settings.epochs and self._setbacks() < _SETBACKS:
            self._learn()
            epoch = self._examine()
            if all(epoch.merit > earlier.merit for earlier in self.epochs):
                self._best = {name: t.clone() for name, t in self.network.state_dict().items()}
            self.epochs.append(epoch)
            yield epoch
        self.network.load_state_dict(self._best)

    def checkpoint(self) -> bytes:
        """Between two epochs, all that is needed to go on, as safetensors."""
        parts = {
            "history": {"epochs": torch.tensor(self.epochs, dtype=torch.float64)},
            "latest": self.network.state_dict(),
            "best": self._best,
            **self._optimiser.state_dict()["state"],
        }
        return safetensors.torch.save(
            {f"{part}/{name}": t.cpu() for part in parts for name, t in parts[part].items()}
        )

    def resume(self, checkpoint: bytes) -> None:
        parts: dict[str, dict[str, Tensor]] = {}
        for key, tensor in safetensors.torch.load(checkpoint).items():
            part, _, name = key.partition("/")
            parts.setdefault(part, {})[name] = tensor.clone()
        self.epochs = [Epoch(*row) for row in parts.pop("history")["epochs"].tolist()]
        self.network.load_state_dict(parts.pop("latest"))
        self._best = parts.pop("best")
        moments = {int(number): state for number, state in parts.items()}
        self._optimiser.load_state_dict(self._optimiser.state_dict() | {"state": moments})

    def _fit_topics(self, model: SparseGSM) -> None:
        random, count = self._random(0), self.lesson.settings.topics
        corpus = self.lesson.vocabulary.corpus([post.words for post in self.lesson.posts])
        if not len(corpus.words):
            return
        points = document_points(corpus, word_axes(corpus, 2 * count, random))
        first = cluster_topics(corpus, clusters(points, count, random), count)
        model.start_from(torch.as_tensor(first, device=self.device))
        bags, stream = Bags.of(corpus, self.device), seeded(random, self.device)
        optimiser = torch.optim.Adam(model.parameter_groups(), fused=True)
        for _ in range(min(_MOST_TOPIC_STEPS, _TOPIC_EPOCHS * math.ceil(len(bags) / _TOPIC_BATCH))):
            rows = torch.randint(len(bags), (_TOPIC_BATCH,), generator=stream, device=self.device)
            optimiser.zero_grad()
            torch.autograd.backward(_topic_losses(model, bags.take(rows), stream).mean())
            optimiser.step()
            model.sparsify(optimiser)

    def _learn(self) -> None:
        posts, topic_model = self.lesson.posts, self.network.topic_model
        random = self._random(len(self.epochs) + 1)
        stream = seeded(random, self.device)
        self._optimiser.param_groups[0]["lr"] = _RATE / 2 ** self._setbacks()
        if topic_model is not None:
            topic_model.requires_grad_(bool(self.epochs))
        lengths = random.uniform(0.85, 1.15, len(posts)) * [len(post.words) for post in posts]
        size = min(_BATCH, math.ceil(len(posts) / _FEWEST_BATCHES))
        batches = list(by_length(lengths.tolist(), size))
        for number in random.permutation(len(batches)):
            batch, _, surprise, words = self._attempt([posts[i] for i in batches[number]], stream)
            loss = surprise / words
            if topic_model is not None and self.epochs:
                # Both losses are for one word, so that neither drowns the other.
                tokens = batch.bags.counts.sum().clamp_min(1)
                loss = loss + _topic_losses(topic_model, batch.bags, stream).sum() / tokens
            self._optimiser.zero_grad()
            torch.autograd.backward(loss)
            nn.utils.clip_grad_norm_(self.network.parameters(), 1)
            self._optimiser.step()

    @torch.no_grad()
    def _examine(self) -> Epoch:
        tuning = self.lesson.tuning
        truths, rankings, total, count = [], [], 0.0, 0
        for rows in by_length([len(post.words) for post in tuning], 2 * _BATCH):
            batch, reading, surprise, words = self._attempt([tuning[i] for i in rows], None)
            found = beam_search(self.network, self.lesson.vocabulary, batch, reading, DEPTH)
            truths += [map(written, tuning[i].phrases) for i in rows]
            rankings += [map(written, phrases) for phrases in found]
            total, count = total + float(surprise), count + words
        measures = evaluate([""] * len(tuning), truths, rankings).overall
        return Epoch(total / count, measures.map_at_5 or 0)

    def _attempt(
        self, posts: list[Post], stream: Generator | None
    ) -> tuple[Batch, Reading, Tensor, int]:
        """Ends with the summed loss of the posts' phrases, and the number of words in that sum."""
        vocabulary = self.lesson.vocabulary
        batch = vocabulary.batch([post.words for post in posts], self.device)
        phrases = [post.phrases for post in posts]
        tree = vocabulary.tree(batch, phrases, copy=self.lesson.settings.copy, ends=True)
        reading = self.network.read(batch, stream)
        surprise = -self.network.log_chances(reading, tree, stream).sum()
        return batch, reading, surprise, tree.steps.shape[1]

    def _setbacks(self) -> int:
        """How many epochs did not improve on the best before them. Each halves the rate."""
        merits = [epoch.merit for epoch in self.epochs]
        return sum(merits[i] <= max(merits[:i]) for i in range(1, len(merits)))

    def _random(self, epoch: int) -> np.random.Generator:
        return np.random.default_rng([self.lesson.settings.seed, epoch])


def _topic_losses(model: SparseGSM, bags: Bags, stream: Generator) -> Tensor:
    """(B,): the negative ELBO, with less weight on the KL term."""
    proportions, kl = model.encode(bags, stream)
    return model.surprise(proportions, bags) + _KL_WEIGHT * kl
