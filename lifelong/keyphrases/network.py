"""TAKG's network (Wang et al. 2019): GRUs with topic-aware attention and copying.

Shapes, beside those of `vocabulary`: H is the decoder's width, K the number of topics, and N the
number of decoder states at hand, of whichever posts.
"""

from typing import NamedTuple

import torch
from torch import Generator, Tensor, nn

from lifelong.keyphrases.settings import KeyphraseSettings
from lifelong.keyphrases.vocabulary import PAD, UNKNOWN, Batch, Tree, Vocabulary
from lifelong.learners.neural.gsm import SparseGSM
from lifelong.learners.neural.layers import normal, uniform

_TINY = 1e-12
_CACHED_ROWS = 48  # the attention of so many states stays in the processor's cache
_DROPOUT, _WORD_DROPOUT = 0.3, 0.1
_EMBEDDING_SCALE = 0.3


class Reading(NamedTuple):
    """What the encoder made of a batch, once for all its phrases."""

    states: Tensor
    """(B, L, H): h."""
    keys: Tensor
    """(B, L, attention width): twice the part of the attention that no decoder step changes."""
    padding: Tensor
    """(B, L)."""
    choices: Tensor
    """(B, L)."""
    topics: Tensor
    """(B, K): θ, scaled to about unit length."""
    start: Tensor
    """(B, H): the decoder's first state."""


class Outlook(NamedTuple):
    """The chances of the next word."""

    said: Tensor
    """(N, S): of saying each word unaided."""
    copied: Tensor
    """(N, L): of copying each position. With `said`, a row sums to one."""
    attention: Tensor
    """(N, L)."""


class TAKG(nn.Module):
    """A method that is given a stream draws dropout from it; without one it is deterministic."""

    def __init__(self, vocabulary: Vocabulary, settings: KeyphraseSettings, stream: Generator):
        super().__init__()
        size, topics, width = settings.size, settings.topics, 2 * settings.size
        attention = size // 2
        self.embedding = nn.Embedding(len(vocabulary.words), size)
        inputs = [size] + [width] * (settings.layers - 1)
        self.onward, self.backward = (
            nn.ModuleList(nn.GRU(given, size, batch_first=True) for given in inputs)
            for _ in range(2)
        )
        self.decoder = nn.GRUCell(size + topics, width)
        self.key = nn.Linear(width + topics, attention)
        self.query = nn.Linear(width, attention, bias=False)
        self.energy = nn.Linear(attention, 1, bias=False)
        self.blend = nn.Linear(2 * width + topics, size)
        self.output = nn.Linear(size, vocabulary.said)
        self.gate = nn.Linear(size + 2 * width + topics, 1) if settings.copy else None
        self.to(stream.device)
        with torch.no_grad():
            for weights in self.parameters():
                scale = weights.shape[1] ** -0.5 if weights.dim() > 1 else 0
                weights.copy_(normal(stream, *weights.shape) * scale)
        self.topic_model = SparseGSM(len(vocabulary.topical), topics, stream) if topics else None

    @torch.no_grad()
    def start_from(self, embeddings: Tensor) -> None:
        """Take (words, size) unit rows, both to read words and to say them."""
        self.embedding.weight.copy_(embeddings * (embeddings.shape[1] ** 0.5 * _EMBEDDING_SCALE))
        self.output.weight.copy_(embeddings[: len(self.output.weight)])

    def read(self, batch: Batch, stream: Generator | None = None) -> Reading:
        ids, padding = batch.ids, batch.ids == PAD
        if stream is not None:
            ids = ids.masked_fill(uniform(stream, *ids.shape) < _WORD_DROPOUT, UNKNOWN)
        # Two plain GRUs, one on posts turned round, are much quicker on a CPU than packing.
        rows = torch.arange(len(ids), device=ids.device)
        last = (~padding).sum(1) - 1
        places = torch.arange(ids.shape[1], device=ids.device)
        turned = rows[:, None], (last[:, None] - places) % ids.shape[1]
        states = self.embedding(ids)
        for onward, backward in zip(self.onward, self.backward, strict=True):
            states = _dropped(states, stream)
            ahead, behind = onward(states)[0], backward(states[turned])[0]
            states = torch.cat([ahead, behind[turned]], 2)
        start = torch.cat([ahead[rows, last], behind[rows, last]], 1)
        topics = self._topics(batch)
        keys = 2 * self.key(torch.cat([states, topics[:, None].expand(-1, len(places), -1)], 2))
        return Reading(states, keys, padding, batch.choices, topics, start)

    def advance(self, reading: Reading, posts: Tensor, ids: Tensor, states: Tensor) -> Tensor:
        """(N, H): the decoder's states after one more word."""
        inputs = torch.cat([self.embedding(ids), reading.topics[posts]], 1)
        advanced: Tensor = self.decoder(inputs, states)
        return advanced

    def outlook(
        self,
        reading: Reading,
        posts: Tensor,
        places: Tensor,
        ids: Tensor,
        states: Tensor,
        stream: Generator | None = None,
    ) -> Outlook:
        """`places` tell the states of one post apart, and `ids` are the words that led to them."""
        pieces = zip(
            *(torch.split(t, _CACHED_ROWS) for t in (posts, self.query(states))), strict=True
        )
        sums = (reading.keys.index_select(0, some).add_(q[:, None], alpha=2) for some, q in pieces)
        # v·tanh(x) is 2v·sigmoid(2x) less a constant that softmax ignores, and is slower.
        weights = 2 * self.energy.weight[0]
        energies = torch.cat([piece.sigmoid_() @ weights for piece in sums])
        attention = energies.masked_fill(reading.padding[posts], -torch.inf).softmax(1)
        # Laid out post by post, the contexts are one product, with no copy of the post's states.
        grid = attention.new_zeros(len(reading.states), int(places.max()) + 1, attention.shape[1])
        contexts = (grid.index_put((posts, places), attention) @ reading.states)[posts, places]
        known = torch.cat([states, contexts, reading.topics[posts]], 1)
        blended = _dropped(self.blend(_dropped(known, stream)), stream)
        said = self.output(blended).softmax(1)
        if self.gate is None:
            return Outlook(said, torch.zeros_like(attention), attention)
        saying = self.gate(torch.cat([self.embedding(ids), known], 1)).sigmoid()
        return Outlook(said * saying, attention * (1 - saying), attention)

    def log_chances(self, reading: Reading, tree: Tree, stream: Generator | None = None) -> Tensor:
        """(phrases,): the log-probability of each phrase of the tree."""
        posts, places, _, ids = tree.nodes
        levels = [reading.start]
        for level_posts, _, parents, level_ids in torch.split(tree.nodes, list(tree.levels), 1):
            levels.append(self.advance(reading, level_posts, level_ids, levels[-1][parents]))
        said, copied, _ = self.outlook(reading, posts, places, ids, torch.cat(levels[1:]), stream)
        phrases, nodes, choices = tree.steps
        sayable = choices < said.shape[1]
        chances: Tensor = said[nodes, choices * sayable] * sayable
        chances += (copied[nodes] * (reading.choices[posts[nodes]] == choices[:, None])).sum(1)
        return chances.new_zeros(tree.phrases).index_add(0, phrases, (chances + _TINY).log())

    def _topics(self, batch: Batch) -> Tensor:
        if self.topic_model is None:
            return torch.zeros(len(batch.ids), 0, device=batch.ids.device)
        # The root keeps a mixed post's signal from fading as K grows.
        return (self.topic_model.encode(batch.bags).proportions + _TINY).sqrt()


def _dropped(values: Tensor, stream: Generator | None) -> Tensor:
    if stream is None:
        return values
    return values * ((uniform(stream, *values.shape) >= _DROPOUT) / (1 - _DROPOUT))
