"""Documents a second beside neural-topic-models' GSM and BATM, and how memory grows.

    python benchmarks/neural_speed.py speed CHECKOUT
    python benchmarks/neural_speed.py memory

The peer's release on PyPI lacks its `models` folder, so its networks are read from a checkout of
github.com/zll17/Neural_Topic_Models. They take its losses and optimisers, at our layer sizes, on
batches made dense in one step, which is quicker than its own loader.
"""

import resource
import runpy
import sys
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context
from pathlib import Path

import numpy as np
import torch
from neural_inputs import dataset, learned
from suites import timed

from lifelong.corpus import Corpus
from lifelong.learners.learn import learn
from lifelong.learners.neural import atm, ntm
from lifelong.learners.neural.bags import Bags
from lifelong.learners.neural.runtime import steady_arithmetic
from lifelong.learners.neural.training import BATCH, descend
from lifelong.learners.task import Task
from lifelong.settings import NEURAL_MODELS, Settings

TOPICS, OUR_EPOCHS, THEIR_EPOCHS = 20, 15, 3
SETS = {"SearchSnippets": (), "titles": (), "20news": (6000, 5000)}


def speed(checkout):
    """Training alone: ours is what further epochs add to a task of one, after a warm-up."""
    folder = Path(checkout, "models")
    networks = runpy.run_path(folder / "vae.py") | runpy.run_path(folder / "gan.py")
    for name, sizes in SETS.items():
        data = dataset(name, *sizes)
        corpus = data.corpus.keep_documents(data.corpus.lengths > 0)
        for model, peer in (("ntm", _gsm), ("atm", _batm)):
            learned(data, model, TOPICS, sweeps=1)
            with timed() as fixed:
                learned(data, model, TOPICS, sweeps=1)
            with timed() as ours:
                learned(data, model, TOPICS, sweeps=1 + OUR_EPOCHS)
            step = peer(networks, len(corpus.vocabulary))
            with steady_arithmetic(), timed() as theirs:
                for number, batch in enumerate(_dense_batches(corpus)):
                    step(number, batch)
            our_rate = len(corpus) * OUR_EPOCHS / (ours["cpu_seconds"] - fixed["cpu_seconds"])
            their_rate = len(corpus) * THEIR_EPOCHS / theirs["cpu_seconds"]
            print(
                f"{name:16}{len(corpus.vocabulary):6} words  {model} {our_rate:,.0f} a second,",
                f"peer {their_rate:,.0f}: {our_rate / their_rate:.1f} times",
            )


def _dense_batches(corpus):
    bags = Bags.of(corpus)
    for _ in range(THEIR_EPOCHS):
        for rows in torch.randperm(len(bags)).split(BATCH):
            batch, dense = bags.take(rows), torch.zeros(len(rows), len(corpus.vocabulary))
            yield dense.index_put_((batch.rows, batch.words), batch.counts)


def _gsm(networks, words):
    network = networks["VAE"]([words, ntm.HIDDEN, ntm.HIDDEN, TOPICS], [TOPICS, words])
    optimiser = torch.optim.Adam(network.parameters())

    def step(number, counts):
        logits, mean, log_variance = network(counts, lambda z: z.softmax(1))
        kl = (mean.square() + log_variance.exp() - 1 - log_variance).sum() / 2
        descend(optimiser, kl - (counts * logits.log_softmax(1)).sum())

    return step


def _batm(networks, words):
    """Its generator and encoder learn from one batch in ten, and ours from every batch."""
    parts = [
        networks[name](words, atm.HIDDEN, TOPICS)
        for name in ("Discriminator", "Generator", "Encoder")
    ]
    critic, generator, encoder = parts
    optimisers = [torch.optim.Adam(part.parameters(), 1e-4, (0.5, 0.999)) for part in parts]
    prior = torch.distributions.Dirichlet(torch.full([TOPICS], 1 / TOPICS))

    def step(number, counts):
        real, drawn = counts.div_(counts.sum(1, keepdim=True)), prior.sample([len(counts)])
        gap = critic(generator(drawn).detach()).mean() - critic(encoder(real).detach()).mean()
        descend(optimisers[0], gap)
        for weight in critic.parameters():
            weight.data.clamp_(-0.01, 0.01)
        if number % 10 == 0:
            descend(optimisers[1], -critic(generator(drawn)).mean())
            descend(optimisers[2], critic(encoder(real)).mean())

    return step


def memory():
    """The same million tokens in 50,000 documents, over ever more words, each in a new process."""
    for model in NEURAL_MODELS:
        for words in (2_000, 40_000):
            with ProcessPoolExecutor(1, get_context("spawn")) as pool:
                grown = pool.submit(_growth, model, words).result()
            print(f"{model:6}{words:7} words  +{grown:.0f} MB; dense counts {words / 5:,.0f} MB")


def _growth(model, words):
    """The megabytes that the peak rises by, over that of a tiny task."""
    peaks = []
    for documents, size in ((200, 200), (50_000, words)):
        random, width = np.random.default_rng(0), size // TOPICS
        ids = random.integers(width, size=(documents, 20)) + width * (np.c_[:documents] % TOPICS)
        rows = np.arange(documents + 1)
        tokens, reviews = ids.ravel().astype(np.int32), rows[:-1].astype(np.int32)
        corpus = Corpus(tuple(map(str, range(size))), tokens, 20 * rows, reviews)
        learn(Task(corpus, Settings(model, TOPICS, sweeps=1, sentence_model="none")))
        peaks.append(resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024)
    return peaks[1] - peaks[0]


if __name__ == "__main__":
    {"speed": speed, "memory": memory}[sys.argv[1]](*sys.argv[2:])
