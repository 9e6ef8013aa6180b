"""When word vectors are trained, and on what."""

from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING

from kb.database import KnowledgeBase
from kb.domains import StoredDomain, stored_domains
from kb.models import load_corpus
from kb.vectors import NewVectors, VectorSet, store_vectors
from lifelong.corpus import Corpus
from lifelong.errors import LifelongError
from lifelong.knowledge.vectors import nearest_neighbours, share_read, train_vectors
from lifelong.text.settings import TextSettings
from pipelines.config import from_data

if TYPE_CHECKING:
    from sqlalchemy import Connection

MIN_TOKENS = 50_000
GROWTH = 2
"""Training again only when the text has doubled keeps the total cost linear."""
_CANDIDATES = 20_000
"""Neighbours come from this many of the commonest words, or the cost would be quadratic."""


@dataclass(frozen=True, eq=False)
class Training:
    corpora: list[Corpus]
    tokens: int
    """The size of all the text, unpruned, against which later growth is measured."""


def refresh_vectors(kb: KnowledgeBase) -> int:
    """Train word vectors on all stored text, replacing any others. Returns the number of words."""
    with kb.hold("kb vectors"):
        with kb.read() as connection:
            training = stored_training(connection)
        new = trained(training)
        if not new.vectors.words:
            raise LifelongError(f"{kb.name}: no text is stored to train vectors on")
        with kb.write() as connection:
            store_vectors(connection, new)
    return len(new.vectors.words)


def import_vectors(kb: KnowledgeBase, path: str | Path) -> int:
    """Use a word2vec file's vectors, which no job will replace. Returns the number of words."""
    from pipelines.vector_files import read_vectors

    with kb.hold("kb vectors"):
        with kb.read(missing_ok=True) as connection:
            corpora = stored_training(connection).corpora
        vectors = read_vectors(Path(path), {w for corpus in corpora for w in corpus.vocabulary})
        new = NewVectors(vectors, *nearest_neighbours(vectors.matrix), 0, Path(path).name)
        with kb.write(create=True) as connection:
            store_vectors(connection, new)
    return len(vectors.words)


def due(current: VectorSet | None, tokens: Mapping[str, int]) -> bool:
    """Given each domain's size. One domain alone has nothing to pass on."""
    if len(tokens) < 2 or (current and current.imported_from):
        return False
    return sum(tokens.values()) >= max(MIN_TOKENS, GROWTH * current.tokens if current else 0)


def training_on(
    connection: "Connection",
    domains: Mapping[str, StoredDomain],
    fresh: Mapping[str, Corpus],
    tokens: int,
) -> Training:
    """Each domain's pruned corpus in name order, a fresh one standing in for the stored one."""

    def pruned(name: str) -> Corpus:
        if name in fresh:
            return fresh[name]
        min_count = from_data(TextSettings, domains[name].text_settings).min_count
        return load_corpus(connection, domains[name].id).pruned(min_count)

    names = sorted(domains.keys() | fresh.keys())
    return Training([share_read(pruned(name), tokens) for name in names], tokens)


def stored_training(connection: "Connection") -> Training:
    domains = stored_domains(connection)
    return training_on(connection, domains, {}, sum(each.tokens for each in domains.values()))


def trained(training: Training) -> NewVectors:
    vectors = train_vectors(training.corpora)
    return NewVectors(
        vectors, *nearest_neighbours(vectors.matrix, among=_CANDIDATES), training.tokens
    )
