"""What each part of transfer adds to the default learner, and what unrelated priors cost it.

Each target is learned alone, so that it has only the priors named in its row. Prior domains are
learned without transfer, and word vectors are trained on the row's prior domains.
"""

import argparse
import tempfile
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from pathlib import Path
from statistics import mean

import numpy as np
from corpora import corpus_of
from harness import SHARED
from suites import domains, score

from lifelong.corpus import Corpus
from lifelong.knowledge.nearness import distances, signature
from lifelong.knowledge.records import Knowledge, PriorDomain, WordVectors
from lifelong.knowledge.vectors import train_vectors
from lifelong.learners.default import fit_default
from lifelong.learners.learn import draft
from lifelong.learners.priors import choose_priors
from lifelong.learners.study import Recipe
from lifelong.learners.task import Task
from lifelong.settings import Settings
from lifelong.text.settings import TextSettings
from lifelong.text.tokenise import tokenise
from lifelong.topics import Topics
from pipelines.readers import ReadOptions, read_source


@dataclass(frozen=True)
class Row:
    priors: dict[str, tuple[Corpus, Topics]]
    vectors: WordVectors | None
    recipe: Recipe = field(default_factory=Recipe)
    by_chance: bool = False
    """Whether priors are drawn at random instead of by Hellinger distance."""

    @classmethod
    def of(cls, corpora: dict[str, Corpus]) -> "Row":
        priors = {name: (corpus, draft(corpus, Settings())) for name, corpus in corpora.items()}
        return cls(priors, train_vectors(list(corpora.values())))

    def learn(self, corpus: Corpus, seed: int) -> Topics:
        random, settings = np.random.default_rng(seed), Settings(topics=15, seed=seed)
        others = {name: signature(text) for name, (text, _) in self.priors.items()}
        near = distances(signature(corpus), others)
        order = {name: near[name] for name in random.permutation(list(near))}
        chosen = choose_priors(settings, order if self.by_chance else near)
        priors = tuple(PriorDomain(name, near[name], *self.priors[name]) for name in chosen)
        task = Task(corpus, settings, Knowledge(priors, self.vectors))
        return fit_default(task, 15, random, lambda share: None, self.recipe).topics


def rows(language: str) -> Iterator[tuple[str, Row]]:
    random = np.random.default_rng(0)
    corpora = {folder.name: corpus_of(folder) for folder in domains(language, "prior")}
    everything = Row.of(corpora)
    yield "everything", everything
    yield "priors drawn at random", replace(everything, by_chance=True)
    yield "no lent pairs", replace(everything, recipe=Recipe(lent_pairs=False))
    yield "no must-links", replace(everything, recipe=Recipe(link_kinds=("cannot",)))
    yield "no cannot-links", replace(everything, recipe=Recipe(link_kinds=("must",)))
    yield "no word vectors", replace(everything, vectors=None)
    yield "0 prior domains", Row({}, None)
    names = random.permutation(list(corpora)).tolist()
    for count in (5, 10):
        yield f"{count} prior domains", Row.of({name: corpora[name] for name in names[:count]})
    shuffled = {name: replace(c, words=random.permutation(c.words)) for name, c in corpora.items()}
    yield "shuffled words", Row.of(shuffled)
    yield "Japanese news", Row.of(japanese_news())


def japanese_news() -> dict[str, Corpus]:
    titles = SHARED / "data" / "ja_livedoor" / "titles.csv.gz"
    settings = TextSettings(language="ja")
    return {
        export.domain: tokenise([review.text for review in export.reviews], settings).pruned(3)
        for export in read_source(titles, ReadOptions(domain_column="label"))
    }


def scored(row: Row, language: str, size: str, seed: int) -> dict[str, float]:
    with tempfile.TemporaryDirectory() as models:
        for target in domains(language, size):
            topics, folder = row.learn(corpus_of(target), seed), Path(models, target.name)
            folder.mkdir()
            np.savetxt(folder / f"{target.name}.twdist", topics.topic_word)
            lines = "".join(f"{i}:{word}\n" for i, word in enumerate(topics.vocabulary))
            (folder / f"{target.name}.vocab").write_text(lines, encoding="utf-8")
        return score(language, size, Path(models))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seeds", type=int, default=3)
    seeds = range(parser.parse_args().seeds)
    for language in ("en", "zh"):
        print(f"{language}: gain / confirmed, small and large")
        for name, row in rows(language):
            cells = []
            for size in ("small", "large"):
                runs = [scored(row, language, size, seed) for seed in seeds]
                gain, confirmed = (mean(run[key] for run in runs) for key in ("gain", "confirmed"))
                cells.append(f"{gain:.4f} / {confirmed:.1f}")
            print(f"  {name:24}", *cells, sep="   ", flush=True)


if __name__ == "__main__":
    main()
