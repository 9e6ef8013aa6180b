"""The public data sets of the neural benchmarks, as corpora with their texts and labels."""

import csv
import gzip
import hashlib
import os
import tempfile
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np
from harness import SHARED

from lifelong.corpus import Corpus
from lifelong.learners.learn import learn
from lifelong.learners.neural.sentences import embed
from lifelong.learners.task import Result, Task
from lifelong.settings import Settings
from lifelong.text.settings import TextSettings
from lifelong.text.tokenise import settled, tokenise
from lifelong.text.wording import readable
from pipelines.embeddings import Sentences

ENGLISH = "sentence-transformers/all-MiniLM-L6-v2"
MULTILINGUAL = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"
CACHE = Path(os.environ.get("NEURAL_CACHE", tempfile.gettempdir())) / "lifelong-embeddings"

FILES = {
    "SearchSnippets": ("short_text/SearchSnippets.csv", "label"),
    "StackOverflow": ("short_text/StackOverflow.csv", "label"),
    "laptop_clauses": ("zh_aspects/laptop_clauses.csv", "aspects"),
    "car_forum": ("zh_aspects/car_forum.csv", "aspects"),
    "titles": ("zh_thucnews/titles.csv", "label"),
    "20news": ("en_news/20news.csv.gz", "label"),
    "reuters": ("en_news/reuters_r8.csv.gz", "label"),
    "livedoor": ("ja_livedoor/articles.csv.gz", "label"),
    "phone": ("zh_crawls/phone_2019.csv", "rating"),
    "jd_produce": ("zh_aspects/jd_produce.csv", "product"),
}
LABELLED = tuple(FILES)[:5]


@dataclass(frozen=True)
class Dataset:
    texts: list[str]
    """The wording of each document."""
    labels: list[str]
    corpus: Corpus
    sentence_model: str

    def embeddings(self):
        """Kept on disk, since encoding takes longer than any of the learners."""
        key = hashlib.sha256("\0".join([self.sentence_model, *self.texts]).encode()).hexdigest()
        path = CACHE / f"{key}.npy"
        if not path.exists():
            CACHE.mkdir(exist_ok=True)
            np.save(path, embed(self.texts, self.sentence_model, "cpu", lambda share: None))
        return np.load(path)


def dataset(name, most=None, words=None, unit="review") -> Dataset:
    """`most` samples the rows, and `words` keeps the commonest."""
    rows = _kos() if name == "kos" else _rows(*FILES[name])
    if most and most < len(rows):
        rows = [rows[at] for at in np.sort(np.random.default_rng(0).permutation(len(rows))[:most])]
    texts = [readable(text) for text, _ in rows]
    settings = settled(TextSettings(unit=unit), texts)
    corpus = tokenise(texts, settings).pruned(settings.min_count)
    if words and words < len(corpus.vocabulary):
        commonest = np.argsort(-corpus.word_counts, kind="stable")[:words]
        corpus = corpus.onto([corpus.vocabulary[w] for w in commonest])
    model = ENGLISH if settings.language == "en" else MULTILINGUAL
    wording = Sentences.of(texts, settings, Settings("ecntm")).texts
    return Dataset(wording, [label for _, label in rows], corpus, model)


def corpus_for(data: Dataset, settings: Settings) -> Corpus:
    return replace(data.corpus, embeddings=data.embeddings() if settings.reads_sentences else None)


def learned(data: Dataset, model: str, topics: int, kept=None, **options) -> Result:
    """On an empty knowledge base, from all documents or the flagged ones."""
    settings = Settings(model, topics, **{"sentence_model": data.sentence_model} | options)
    corpus = corpus_for(data, settings)
    return learn(Task(corpus if kept is None else corpus.keep_documents(kept), settings))


def _rows(file: str, label: str) -> list[tuple[str, str]]:
    """The rows that have one label."""
    csv.field_size_limit(10**7)
    opener = gzip.open if file.endswith(".gz") else open
    with opener(SHARED / "data" / file, "rt", encoding="utf-8", newline="") as lines:
        return [(row["text"], row[label]) for row in csv.DictReader(lines) if ";" not in row[label]]


def _kos() -> list[tuple[str, str]]:
    """KOS comes as counts without labels, so its texts are its words in no real order."""
    folder = SHARED / "data" / "kos"
    vocabulary = (folder / "vocab.kos.txt").read_text().split()
    cells = np.loadtxt(folder / "docword.kos.txt.gz", int, skiprows=3)
    documents: dict[int, list[str]] = {}
    for document, word, count in cells[np.argsort(-cells[:, 2], kind="stable")].tolist():
        documents.setdefault(document, []).extend([vocabulary[word - 1]] * count)
    return [(" ".join(documents[number]), "") for number in sorted(documents)]
