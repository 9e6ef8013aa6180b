"""Scoring topics that were learned on different tokenisers' words, on the same unseen reviews."""

import re
import runpy
import tempfile
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from functools import cache
from pathlib import Path

import numpy as np
from analyst import words_of
from harness import SHARED

from kb.database import KnowledgeBase
from kb.domains import find_domain
from kb.models import load_topics

_SCORED_WORDS = 1500
_SENTENCE_END = re.compile("[。！？!?；;…\n]")

Model = tuple[Sequence[str], np.ndarray]
"""A vocabulary, and a row of probabilities for each topic."""


def stored_model(base: Path, name: str) -> Model:
    with KnowledgeBase(base).read() as connection:
        topics = load_topics(connection, find_domain(connection, name).id)
    return topics.vocabulary, topics.topic_word


def saved_model(folder: Path, name: str) -> Model:
    with np.load(folder / f"{name}.npz") as arrays:
        return arrays["vocabulary"].tolist(), arrays["topic_word"]


def scores(models: Mapping[str, Model], texts: Iterable[str]) -> dict[str, dict[str, float]]:
    """The benchmark's measures, on the peers' own words: the commonest that every model has."""
    sentences = [words_of(sentence) for text in texts for sentence in _SENTENCE_END.split(text)]
    shared = set.intersection(*(set(vocabulary) for vocabulary, _ in models.values()))
    counts = Counter(word for sentence in sentences for word in sentence if word in shared)
    ids = {word: i for i, (word, _) in enumerate(counts.most_common(_SCORED_WORDS))}
    with tempfile.TemporaryDirectory() as scratch:
        folder, found = Path(scratch, "d"), {}
        folder.mkdir()
        lines = (" ".join(str(ids[word]) for word in each if word in ids) for each in sentences)
        (folder / "d.docs").write_text("\n".join(filter(None, lines)))
        (folder / "d.vocab").write_text("\n".join(f"{i}:{w}" for w, i in ids.items()), "utf-8")
        for name, (vocabulary, topic_word) in models.items():
            columns = {word: column for column, word in enumerate(vocabulary)}
            rows = topic_word[:, [columns[word] for word in ids]].astype(float)
            np.savetxt(folder / "d.twdist", rows / rows.sum(axis=1, keepdims=True))
            found[name] = _scorer()(folder, folder, folder)
    return found


@cache
def _scorer():
    return runpy.run_path(str(SHARED / "tools" / "score_topics.py"))["score"]
