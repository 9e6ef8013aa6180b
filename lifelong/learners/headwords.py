"""A pressure on the words at the edge of each topic's top ten, which is how a topic is read.

The likelihood barely cares which of two like-sized words ranks tenth. So a word there gains balls
if it goes with the topic's other top words, and loses them if it does not or if other topics
already show it. This is the gradient of a smooth count of the topic's coherent pairs.
"""

import numpy as np

from lifelong.arrays import Floats
from lifelong.knowledge.links import Links, soft_step

_SHOWN = 10
_EDGE_STEEPNESS = 17.0
_BALLS, _BALLS_GROWTH = 360.0, 0.5
"""The push for one unit of merit at 10,000 tokens, and the power of size by which it grows."""
_REPEAT_COST, _REPEAT_GROWTH = 0.022, -0.43
"""Likewise, the merit lost for each other topic that shows the word. In a small domain there are
few words to choose from, and the commonest would head every topic."""
_FADES_UP_TO = 9
"""In 10,000 tokens. Beyond it the pressure keeps pace with the text, or it would vanish."""
_COHERENT = 0.55
"""The mean affinity at which a topic reads well enough, and only repeats are pressed on."""
_INERTIA = 0.7


class Headwords:
    def __init__(self, links: Links, tokens: float) -> None:
        self._links = links
        size = (tokens + 1) / 10_000
        fading = min(size, _FADES_UP_TO)
        self._strength = _BALLS * fading**_BALLS_GROWTH * (size / fading)
        self._repeat_cost = _REPEAT_COST * fading**_REPEAT_GROWTH
        self._push: Floats = np.zeros(links.words.shape, np.float32)

    def press(self, balls: Floats) -> None:
        """Adjust (V, K) balls in place, by at most a factor of e."""
        words = self._links.words
        if words.shape[1] <= _SHOWN:
            return
        cells = words, np.arange(len(words))[:, None]
        weights = balls[cells]
        edge = np.sort(weights)[:, -_SHOWN - 1 : -_SHOWN + 1].mean(axis=1, keepdims=True)
        shown = soft_step(weights, edge, _EDGE_STEEPNESS)
        at_edge = 4 * shown * (1 - shown)
        merit = self._merit(shown, len(balls))
        merit -= _mean(merit, at_edge)
        self._push += (1 - _INERTIA) * (self._strength * at_edge * merit - self._push)
        balls[cells] = weights * np.exp(np.clip(self._push / weights, -1, 1))

    def _merit(self, shown: Floats, vocabulary: int) -> Floats:
        """(K, C): what each word would add to its topic's top words."""
        words, topics = self._links.words, np.arange(len(shown))
        everywhere = np.zeros((vocabulary, len(topics)), np.float32)
        everywhere[words, topics[:, None]] = shown
        elsewhere = everywhere[words]
        elsewhere[topics, :, topics] = 0
        # A pair that several topics show is credit to be shared among them.
        credit = self._links.affinity / (1 + elsewhere @ elsewhere.transpose(0, 2, 1))
        fit = (credit @ shown[:, :, None])[:, :, 0] / (shown.sum(axis=1, keepdims=True) - shown)
        need = np.maximum(1 - _mean(fit, shown) / _COHERENT, 0)
        merit: Floats = need * fit - self._repeat_cost * elsewhere.sum(axis=2)
        return merit


def _mean(values: Floats, weights: Floats) -> Floats:
    sums = (values * weights).sum(axis=1, keepdims=True)
    means: Floats = sums / (weights.sum(axis=1, keepdims=True) + 1e-9)
    return means
