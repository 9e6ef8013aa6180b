"""The script that an analyst would write: `csv`, `jieba`, a stop list and a topic library.

    python benchmarks/analyst.py tomotopy|gensim OUT FILE...

Each file gets 15 topics, saved as OUT/NAME.npz. A review is a document, and words seen under three
times are dropped. tomotopy is fed row by row, which is its leanest use, and is given the parallel
scheme that is its quickest at 15 topics.
"""

import csv
import os
import sys
from collections.abc import Iterator
from pathlib import Path

import jieba
import numpy as np
from stopwordsiso import stopwords

TOPICS, SWEEPS, MIN_COUNT = 15, 1000, 3
STOP_WORDS = stopwords("zh")
CORES = len(os.sched_getaffinity(0))


def words_of(text: str) -> list[str]:
    return [word for word in jieba.cut(text) if word.isalnum() and word not in STOP_WORDS]


def documents(path: Path) -> Iterator[list[str]]:
    with path.open(encoding="utf-8", newline="") as file:
        yield from filter(None, (words_of(row["text"]) for row in csv.DictReader(file)))


def with_tomotopy(path: Path):
    import tomotopy

    model = tomotopy.LDAModel(k=TOPICS, min_cf=MIN_COUNT, seed=1)
    for document in documents(path):
        model.add_doc(document)
    model.train(SWEEPS, workers=CORES, parallel=tomotopy.ParallelScheme.COPY_MERGE)
    return list(model.used_vocabs), [model.get_topic_word_dist(k) for k in range(TOPICS)]


def with_gensim(path: Path):
    from gensim.corpora import Dictionary
    from gensim.models import LdaMulticore

    dictionary = Dictionary()
    bags = [dictionary.doc2bow(document, allow_update=True) for document in documents(path)]
    model = LdaMulticore(bags, TOPICS, dictionary, random_state=1)
    return [dictionary[word] for word in range(len(dictionary))], model.get_topics()


if __name__ == "__main__":
    learn = {"tomotopy": with_tomotopy, "gensim": with_gensim}[sys.argv[1]]
    for source in map(Path, sys.argv[3:]):
        vocabulary, topic_word = learn(source)
        np.savez(Path(sys.argv[2], source.stem), vocabulary=vocabulary, topic_word=topic_word)
