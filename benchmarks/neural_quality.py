"""The neural learners' topics beside the default's: collapse, people's labels, and transfer.

    python benchmarks/neural_quality.py collapse|labels|transfer [--seeds N] [--words]

`labels` needs BERTopic, from the `peers` extra.
"""

import argparse
import tempfile
from pathlib import Path
from statistics import mean

import numpy as np
from neural_inputs import LABELLED, corpus_for, dataset, learned
from suites import domains, score, summary, timed

from kb.backup import backup
from kb.database import KnowledgeBase
from lifelong.learners.inference import infer
from lifelong.metrics.agreement import leading_topics, nmi
from lifelong.metrics.coherence import diversity, npmi
from lifelong.settings import NEURAL_MODELS, Settings
from pipelines.export import export
from pipelines.ingest import ingest

MODELS = ("lifelong", *NEURAL_MODELS)


def collapse(arguments):
    sets = {
        "JD phone reviews": (dataset("phone", 1500, unit="sentence"), 15),
        "JD produce reviews": (dataset("jd_produce", 4000), 15),
        "SearchSnippets": (dataset("SearchSnippets"), 20),
        "20 Newsgroups": (dataset("20news", 6000, 5000), 20),
    }
    for name, (data, topics) in sets.items():
        for model in arguments.models:
            fits = [learned(data, model, topics, seed=seed) for seed in range(arguments.seeds)]
            tops = [fit.topics.top_words(10) for fit in fits]
            print(
                f"{name:20}{model:9}diversity {mean(map(diversity, tops)):.2f}",
                f"(least {min(map(diversity, tops)):.2f})",
                f"NPMI {mean(npmi(top, data.corpus) for top in tops):.3f}",
            )
            if arguments.words:
                print(*("    " + " ".join(words[:7]) for words in tops[0]), sep="\n")


def labels(arguments):
    """Both are handed the same embeddings, so the times leave encoding out."""
    warm_up = dataset(LABELLED[2])  # UMAP and the default learner compile on first use
    for model in arguments.models:
        learned(warm_up, model, 4)
    _bertopic(warm_up, 4, 0)
    scores = {model: [] for model in (*arguments.models, "BERTopic")}
    for name in LABELLED:
        data = dataset(name)
        count = len(set(data.labels))
        data.embeddings()
        for model, rows in scores.items():
            seeds = range(1 if model == "BERTopic" else arguments.seeds)
            with timed() as times:
                found = [_clusters(data, model, count, seed) for seed in seeds]
            seconds = times["cpu_seconds"] / len(seeds)
            rows.append((mean(nmi(each, data.labels) for each in found), seconds))
            print(f"{name:16}{model:9}NMI {rows[-1][0]:.3f}  {seconds:.1f} s")
    for model, rows in scores.items():
        agreement, seconds = zip(*rows, strict=True)
        print(f"{'all':16}{model:9}NMI {mean(agreement):.3f}  {sum(seconds):.1f} s")


def _clusters(data, model, count, seed):
    if model == "BERTopic":
        return _bertopic(data, count, seed)
    topics = learned(data, model, count, seed=seed).topics
    return leading_topics(infer(topics, corpus_for(data, Settings(model))))


def _bertopic(data, count, seed):
    """Its own settings for UMAP, and k-means for a given number of topics."""
    from bertopic import BERTopic
    from sklearn.cluster import KMeans
    from umap import UMAP

    reducer = UMAP(n_components=5, min_dist=0.0, metric="cosine", random_state=seed)
    model = BERTopic(
        language=None, umap_model=reducer, hdbscan_model=KMeans(count, random_state=seed)
    )
    words = [" ".join(data.corpus.document(row)) for row in range(len(data.corpus))]
    return np.array(model.fit_transform(words, data.embeddings().astype(np.float32))[0])


def transfer(arguments):
    """The benchmark's protocol. Every model starts from one base, which the default has learned."""
    for language in ("en", "zh"):
        with tempfile.TemporaryDirectory() as scratch:
            priors = KnowledgeBase(Path(scratch, "priors.db"))
            ingest(priors, *domains(language, "prior"), jobs=1)
            for model in arguments.models:
                gains = []
                for taught in (False, True):
                    runs = [
                        _small_suite(priors, language, model=model, transfer=taught, seed=seed)
                        for seed in range(arguments.seeds)
                    ]
                    gains.append(mean(run["gain"] for run in runs))
                    print(f"{language} {model:9}transfer {taught!s:6}{summary(runs)}")
                print(f"{language} {model:9}gain rises by {gains[1] / gains[0] - 1:.0%}")


def _small_suite(priors, language, **options):
    targets = domains(language, "small")
    with tempfile.TemporaryDirectory() as scratch:
        copy, models = Path(scratch, "lifelong.db"), Path(scratch, "models")
        backup(priors, copy)
        kb = KnowledgeBase(copy)
        ingest(kb, *targets, topics=15, jobs=1, **options)
        export(kb, *(target.name for target in targets), format="ltm", out=models)
        return score(language, "small", models)


if __name__ == "__main__":
    experiments = {each.__name__: each for each in (collapse, labels, transfer)}
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("experiment", choices=experiments)
    parser.add_argument("--models", nargs="+", default=MODELS)
    parser.add_argument("--seeds", type=int, default=1)
    parser.add_argument("--words", action="store_true", help="show the first seed's topics")
    chosen = parser.parse_args()
    experiments[chosen.experiment](chosen)
