"""The Gibbs kernel beside tomotopy: one thread each, equal priors and sweeps, in one run.

Both start from random topics, and their time covers sweeps alone. The log-likelihood is the same
formula on each side's last assignments. Needs the `peers` extra.
"""

import argparse
import time
from statistics import mean, median, stdev

import numpy as np
import tomotopy
from corpora import corpus_of
from harness import SHARED
from scipy.special import gammaln

from lifelong.cooccurrence import Bags
from lifelong.corpus import Corpus
from lifelong.sampling.chain import NO_PROMOTIONS, Chain, promotions
from lifelong.sampling.sweep import EVERY_TOPIC, Promotions

DOMAINS = ("en/prior/Camcorder", "en/large/Printer", "zh/prior/tv_2", "zh/large/phone_2019")
CASES = ((15, False), (15, True), (50, False), (200, False))
ALPHA, BETA = 0.1, 0.01
"""tomotopy's defaults."""


def ten_links_a_word(corpus: Corpus) -> Promotions:
    """Each word promotes its ten commonest companions, in every topic."""
    pairs = Bags.of(corpus, damping=0).pairs()
    together = np.zeros((len(corpus.vocabulary),) * 2, np.float32)
    together[pairs.words, pairs.partners] = pairs.weights
    targets = np.argsort(-(together + together.T), axis=1)[:, :10].ravel()
    sources = np.arange(len(targets)) // 10
    return promotions(sources, targets, *np.full((len(targets), 2), (EVERY_TOPIC, 0.02)).T)


def ours(corpus: Corpus, topics: int, sweeps: int, seed: int, links: Promotions):
    chain = Chain(corpus, topics, ALPHA, BETA, np.random.default_rng(seed))
    chain.promotions = links
    start = time.perf_counter()
    chain.run(sweeps)
    return time.perf_counter() - start, log_likelihood(corpus, chain.assignments(), topics)


def theirs(corpus: Corpus, topics: int, sweeps: int, seed: int):
    model = tomotopy.LDAModel(k=topics, alpha=ALPHA, eta=BETA, seed=seed + 1)
    model.optim_interval = 0  # or it would learn its own alpha
    for row in np.flatnonzero(corpus.lengths):
        model.add_doc(corpus.document(row))
    model.train(0, workers=1)
    start = time.perf_counter()
    model.train(sweeps, workers=1)
    seconds = time.perf_counter() - start
    assignments = np.concatenate([document.topics for document in model.docs])
    return seconds, log_likelihood(corpus, assignments, topics)


def log_likelihood(corpus: Corpus, assignments, topics: int) -> float:
    """ln P(words, assignments) for each token."""

    def polya(groups, outcomes, size: int, prior: float) -> float:
        cells = np.unique(groups.astype(np.int64) * size + outcomes, return_counts=True)[1]
        totals = gammaln(np.bincount(groups) + size * prior) - gammaln(size * prior)
        return (gammaln(cells + prior) - gammaln(prior)).sum() - totals.sum()

    documents = polya(corpus.token_documents, assignments, topics, ALPHA)
    words = polya(assignments, corpus.words, len(corpus.vocabulary), BETA)
    return (documents + words) / len(corpus.words)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--sweeps", type=int, default=300)
    parser.add_argument("--seeds", type=int, default=3)
    arguments = parser.parse_args()
    sweeps, seeds = arguments.sweeps, range(arguments.seeds)
    print(f"tomotopy {tomotopy.__version__} ({tomotopy.isa}); ns a token, ours / theirs")
    for name in DOMAINS:
        corpus = corpus_of(SHARED / "bench" / name)
        ours(corpus, 2, 1, 0, NO_PROMOTIONS)  # load the kernel
        for topics, urn in CASES:
            links = ten_links_a_word(corpus) if urn else NO_PROMOTIONS
            runs = [
                (*ours(corpus, topics, sweeps, seed, links), *theirs(corpus, topics, sweeps, seed))
                for seed in seeds
            ]
            mine, my_fit, peer, peer_fit = zip(*runs, strict=True)
            a, b = (median(each) * 1e9 / sweeps / len(corpus.words) for each in (mine, peer))
            fits = " / ".join(f"{mean(fit):.3f} ± {stdev(fit):.3f}" for fit in (my_fit, peer_fit))
            tail = "urn on" if urn else f"log-likelihood {fits}"
            print(
                f"{name:20} K={topics:<3} {a:5.1f} / {b:5.1f} = {b / a:4.1f}×  {tail}", flush=True
            )


if __name__ == "__main__":
    main()
