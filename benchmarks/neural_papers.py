"""The experiments of the NTM, ATM and ECNTM papers, each on a held-out fifth of the documents.

python benchmarks/neural_papers.py livedoor|SearchSnippets|reuters|kos|20news...
"""

import sys
from dataclasses import replace

import numpy as np
from neural_inputs import dataset, learned
from suites import timed

from lifelong.learners.inference import infer
from lifelong.learners.neural.encoder import encoded
from lifelong.learners.neural.runtime import weights_from_bytes
from lifelong.metrics.agreement import svm_accuracy
from lifelong.metrics.coherence import diversity, npmi
from lifelong.metrics.perplexity import perplexity

GIBBS = {"lifelong": ("lifelong", {}), "lda": ("lda", {})}
NTM = GIBBS | {
    "ntm": ("ntm", {}),
    "ntm gsb": ("ntm", {"construction": "gsb"}),
    "ntm rsb": ("ntm", {"construction": "rsb"}),
    "ntm dense": ("ntm", {"sparsity": 0}),
}
ECNTM = GIBBS | {
    "atm": ("atm", {}),
    "ecntm": ("ecntm", {}),
    "ecntm gaussian": ("ecntm", {"decoder": "gaussian"}),
    "ecntm-s": ("ecntm", {"sentence_model": "none"}),
    "ecntm-w": ("ecntm", {"decoder": "free"}),
}
EXPERIMENTS = {
    "livedoor": (None, 20, NTM),
    "SearchSnippets": (None, 50, ECNTM),
    "reuters": (3000, 50, ECNTM),
    "kos": (2000, 50, ECNTM),
    "20news": (6000, 50, ECNTM),
}
"""The documents to sample, the topics, and the models."""
WORDS = 5000


def run(name):
    most, count, models = EXPERIMENTS[name]
    data = dataset(name, most, WORDS)
    kept = np.random.default_rng(0).random(len(data.corpus)) < 0.8
    seen = np.flatnonzero(data.corpus.keep_documents(kept).word_counts)
    data = replace(data, corpus=data.corpus.onto([data.corpus.vocabulary[w] for w in seen]))
    held_out = data.corpus.keep_documents(~kept)
    if models is ECNTM:
        data.embeddings()
    for title, (model, options) in models.items():
        with timed() as times:
            topics = learned(data, model, count, kept, **options).topics
        top = topics.top_words(10)
        cells = [
            f"perplexity {perplexity(topics, held_out):.0f}",
            f"NPMI {npmi(top, data.corpus):.3f}",
            f"diversity {diversity(top):.2f}",
            f"{times['cpu_seconds']:.1f} s",
        ]
        if len(set(data.labels)) > 1:
            weights = _proportions(topics, data, model, options)
            cells.append(f"SVM {svm_accuracy(weights, data.labels):.3f}")
        if model == "ntm":
            deviations = weights_from_bytes(topics.state["gsm"].tobytes())["deviations"]
            cells.append(f"sparsity {(deviations.abs() < 1e-3).float().mean():.3f}")
        print(f"{name:16}{title:16}", *cells, sep="  ")


def _proportions(topics, data, model, options):
    """Every ECNTM goes through its encoder, so that an ablation changes one thing."""
    if model != "ecntm":
        return infer(topics, data.corpus)
    embeddings = None if "sentence_model" in options else data.embeddings()
    return encoded(topics, replace(data.corpus, embeddings=embeddings))


if __name__ == "__main__":
    for chosen in sys.argv[1:] or EXPERIMENTS:
        run(chosen)
