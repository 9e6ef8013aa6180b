"""Running a chain until more sweeps no longer sharpen its topics."""

from collections.abc import Callable

import numpy as np

from lifelong.arrays import Floats
from lifelong.sampling.chain import Chain

MOST_SWEEPS = 200
_STRETCH = 20
_SETTLED = 0.01
"""A stretch that adds less than this share to the information so far is the last."""
_LEAST_DRAWS = 4_000_000
"""A small text is sampled in no time, and its information is too noisy to stop on."""


def run_until_settled(chain: Chain, report: Callable[[int], None]) -> int:
    """Returns the number of sweeps."""
    before, tokens = 0.0, chain.word_topic.sum()
    for done in range(_STRETCH, MOST_SWEEPS + 1, _STRETCH):
        chain.run(_STRETCH, report)
        now = _information(chain.word_topic)
        if done * tokens >= _LEAST_DRAWS and now - before < _SETTLED * now:
            return done
        before = now
    return MOST_SWEEPS


def _information(counts: Floats) -> float:
    """The mutual information of word and topic, from (V, K) counts."""
    return _entropy(counts.sum(axis=0)) + _entropy(counts.sum(axis=1)) - _entropy(counts)


def _entropy(counts: Floats) -> float:
    shares = counts[counts > 0] / counts.sum(dtype=np.float64)
    return float(-shares @ np.log(shares))
