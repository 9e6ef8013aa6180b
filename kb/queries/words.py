"""Questions about one word: the topics that hold it, and the words that are used like it."""

import unicodedata
from dataclasses import dataclass
from typing import Any

from sqlalchemy import ColumnElement, Connection, select

from kb import schema
from kb.database import KnowledgeBase
from kb.labels import shown_label
from lifelong.errors import LifelongError


@dataclass(frozen=True)
class SimilarWord:
    word: str
    similarity: float
    """The cosine between the two vectors."""


@dataclass(frozen=True)
class SearchHit:
    domain: str
    topic: int
    label: str
    word: str | None
    """The topic's best word that matched; None where only the label did."""
    rank: int | None
    """That word's place in the topic, from 1."""
    weight: float | None
    """Its probability in the topic."""
    share: float
    reviews: int
    rated: int
    rating: float | None
    theme: int


def similar(kb: KnowledgeBase, word: str) -> list[SimilarWord]:
    """The words whose vectors are nearest, from the stored similarity matrix."""
    vector, near = schema.word_vector.c, schema.word_neighbour.c
    with kb.read() as connection:
        known = select(vector.id).where(vector.word.in_(spellings(word)))
        word_id = connection.scalar(known.order_by(vector.word != word))
        if word_id is None:
            raise _no_vector(connection, word)
        query = select(vector.word, near.similarity).where(
            near.word_id == word_id, near.neighbour_id == vector.id
        )
        return [SimilarWord(*row) for row in connection.execute(query.order_by(near.rank))]


def search(kb: KnowledgeBase, word: str) -> list[SearchHit]:
    """The topics of every domain that have the word in their top 30 or in their label.

    Those where it weighs most come first. A Chinese or Japanese word may be part of a longer one.
    """
    if not word.strip():
        raise LifelongError("give a word to search for")
    topic, top, figure = schema.topic.c, schema.topic_word.c, schema.topic_figure.c
    live = schema.topic.join(schema.topic_figure).join(
        schema.domain, schema.domain.c.id == topic.domain_id
    )
    about = select(schema.domain.c.name, topic.id, shown_label, topic.share).add_columns(
        *figure["reviews", "rated", "rating"], topic.theme_id
    )
    by_label = about.select_from(live).where(shown_label.icontains(word.strip(), autoescape=True))
    by_word = (
        about.add_columns(*top["word", "rank", "weight"])
        .select_from(live)
        .join(schema.topic_word, (top.domain_id == topic.domain_id) & (top.topic_id == topic.id))
        .where(matching(top.word, word))
        .order_by(top.rank.desc())  # so that a topic's best match is the one that stays
    )
    with kb.read() as connection:
        rows: list[tuple[Any, ...]] = [
            (*row, None, None, None) for row in connection.execute(by_label)
        ]
        rows += map(tuple, connection.execute(by_word))
    hits = {row[:2]: SearchHit(*row[:3], *row[8:], *row[3:8]) for row in rows}
    return sorted(hits.values(), key=lambda hit: (-(hit.weight or 0), hit.domain, hit.topic))


def spellings(word: str) -> list[str]:
    """As typed, which a tokenised source may have, and as cleaned text has it."""
    return [word, unicodedata.normalize("NFKC", word).strip().lower()]


def matching(column: ColumnElement[str], word: str) -> ColumnElement[bool]:
    typed, cleaned = spellings(word)
    if any(unicodedata.east_asian_width(letter) == "W" for letter in cleaned):
        return column.contains(cleaned, autoescape=True)
    return column.in_((typed, cleaned))


def _no_vector(connection: Connection, word: str) -> LifelongError:
    vector = schema.word_vector.c
    if connection.scalar(select(vector.id).limit(1)) is None:
        return LifelongError("there are no word vectors yet; `lifelong kb vectors` trains them")
    # Ids rise as words get rarer, so this offers the commonest word that starts alike.
    stem = spellings(word)[1][: max(len(word) * 2 // 3, 1)]
    alike = select(vector.word).where(vector.word.startswith(stem, autoescape=True))
    nearest = connection.scalar(alike.order_by(vector.id).limit(1))
    return LifelongError(f"{word!r} has no vector" + (f"; try {nearest!r}" if nearest else ""))
