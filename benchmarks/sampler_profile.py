"""Where a sweep's time goes: the kernel's own steps on a settled chain, added one at a time."""

import time

import numpy as np
from corpora import corpus_of
from harness import SHARED
from numba import njit

from lifelong.sampling import sweep as steps
from lifelong.sampling.chain import Chain
from lifelong.sampling.lanes import LANES

DOMAIN, SWEEPS, RUNS = "zh/prior/tv_2", 50, 40
STEPS = ("random numbers", "weights", "drawing", "moving tokens")


@njit(error_model="numpy")
def unfinished_sweeps(taken, block, topics, tokens, documents, urn, _, scratch, counter):
    """The first `taken` steps of `sweep`. No token moves."""
    size, width = len(tokens.words) - steps.MAX_BLOCK, len(urn.masses)
    for _ in range(SWEEPS):
        for start in range(0, size, block):
            count = min(block, size - start)
            steps._invert_masses(urn.masses, scratch)
            steps._fill_uniforms(scratch.uniforms, counter)
            if taken > 1 and width == LANES:
                steps._weigh(LANES, start, count, tokens, documents, urn.balls, scratch)
            elif taken > 1:
                steps._weigh(width, start, count, tokens, documents, urn.balls, scratch)
            if taken > 2:
                steps._draw(width, topics, count, scratch)


def seconds(chain: Chain, taken: int) -> float:
    start = time.perf_counter()
    if taken < len(STEPS):
        unfinished_sweeps(taken, *chain.arguments)
    else:
        chain.run(SWEEPS)
    return time.perf_counter() - start


if __name__ == "__main__":
    corpus = corpus_of(SHARED / "bench" / DOMAIN)
    for topics in (15, 200):
        chain = Chain(corpus, topics, 0.1, 0.01, np.random.default_rng(0))
        chain.run(300)
        runs = [[seconds(chain, n + 1) for n in range(len(STEPS))] for _ in range(RUNS)]
        sums = np.median(runs, axis=0) * 1e9 / SWEEPS / len(corpus.words)
        before = chain.assignments()
        chain.run(1)
        moved = (chain.assignments() != before).mean()
        print(f"K={topics}: {sums[-1]:.2f} ns a token, and {moved:.0%} of them move")
        for step, own in zip(STEPS, np.diff(sums, prepend=0), strict=True):
            print(f"  {step:15}{own:6.2f} ns {own / sums[-1]:4.0%}")
