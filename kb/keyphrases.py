"""Keyphrase models by name, their unfinished trainings, and the tags of stored reviews."""

import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from datetime import datetime
from typing import Any

from sqlalchemy import Connection, select

from kb import schema
from kb.database import KnowledgeBase
from kb.domains import MAX_NAME_LENGTH, normal_name
from kb.rows import insert_rows, now
from lifelong.errors import LifelongError


@dataclass(frozen=True)
class KeyphraseModel:
    name: str
    trained: datetime | None
    """None while its first training is unfinished."""
    posts: int | None
    """The distinct tagged posts that it learned from."""
    resumable: bool
    """Whether an unfinished training is stored under this name."""


def model_name(name: str) -> str:
    name = normal_name(name)
    if not 0 < len(name) <= MAX_NAME_LENGTH or re.search("[\0\ud800-\udfff]", name):
        raise LifelongError(f"a model's name must be 1 to {MAX_NAME_LENGTH} characters of UTF-8")
    return name


def keyphrase_models(kb: KnowledgeBase) -> list[KeyphraseModel]:
    """The stored keyphrase models, in name order."""
    with kb.read(missing_ok=True) as connection:
        return _models(connection)


def forget_keyphrases(kb: KnowledgeBase, name: str) -> None:
    """Delete a keyphrase model, its unfinished training, and the tags that it gave to reviews."""
    name = model_name(name)
    with kb.hold("keyphrases forget"), kb.write() as connection:
        models = _models(connection)
        if name not in [model.name for model in models]:
            raise _unknown(name, models)
        for table in (schema.keyphrase_model, schema.keyphrase_checkpoint):
            connection.execute(table.delete().filter_by(name=name))
        connection.execute(schema.review_tag.delete().filter_by(model=name))


def load_model(connection: Connection, name: str | None) -> tuple[str, dict[str, Any], bytes]:
    """A model's name, description and weights. Without a name, the only model."""
    models = _models(connection)
    finished = [model.name for model in models if model.trained]
    if name is None and len(finished) > 1:
        raise LifelongError(f"choose a keyphrase model with --name: {', '.join(finished)}")
    name = model_name(name) if name is not None else next(iter(finished), None)
    if name is None or name not in finished:
        raise _unknown(name, models)
    row = connection.execute(select(schema.keyphrase_model).filter_by(name=name)).one()
    return name, row.description, row.weights


def store_model(
    connection: Connection, name: str, posts: int, description: Mapping[str, Any], weights: bytes
) -> None:
    """Replace the model of that name, whose training is then finished."""
    for table in (schema.keyphrase_model, schema.keyphrase_checkpoint):
        connection.execute(table.delete().filter_by(name=name))
    insert_rows(connection, schema.keyphrase_model, [(name, now(), posts, description, weights)])


def load_checkpoint(connection: Connection, name: str, fingerprint: str) -> bytes | None:
    query = select(schema.keyphrase_checkpoint.c.state)
    state: bytes | None = connection.scalar(query.filter_by(name=name, fingerprint=fingerprint))
    return state


def store_checkpoint(connection: Connection, name: str, fingerprint: str, state: bytes) -> None:
    connection.execute(schema.keyphrase_checkpoint.delete().filter_by(name=name))
    insert_rows(connection, schema.keyphrase_checkpoint, [(name, fingerprint, state)])


def reviews_to_tag(connection: Connection, domain_id: int) -> list[tuple[str | None, str]]:
    """The id and text of each of a domain's reviews, by position."""
    review = schema.review.c
    query = select(review.id, review.text).filter_by(domain_id=domain_id).order_by(review.position)
    return [(review_id, text) for review_id, text in connection.execute(query)]


def store_tags(
    connection: Connection, domain_id: int, model: str, tags: Iterable[Sequence[tuple[str, float]]]
) -> None:
    """Replace a domain's tags by these phrases and scores, given for each review by position."""
    connection.execute(schema.review_tag.delete().filter_by(domain_id=domain_id))
    rows = (
        (domain_id, position, rank, phrase, score, model)
        for position, its_tags in enumerate(tags)
        for rank, (phrase, score) in enumerate(its_tags, 1)
    )
    insert_rows(connection, schema.review_tag, rows)


def _models(connection: Connection) -> list[KeyphraseModel]:
    model = schema.keyphrase_model.c
    rows = connection.execute(select(model.name, model.trained, model.posts))
    finished = {name: (trained, posts) for name, trained, posts in rows}
    unfinished = set(connection.scalars(select(schema.keyphrase_checkpoint.c.name)))
    return [
        KeyphraseModel(name, *finished.get(name, (None, None)), name in unfinished)
        for name in sorted({*finished, *unfinished})
    ]


def _unknown(name: str | None, models: list[KeyphraseModel]) -> LifelongError:
    names = [model.name for model in models]
    if not names:
        return LifelongError("no keyphrase model is stored; `lifelong keyphrases train` makes one")
    if name is None or name in names:
        unfinished = name or names[0]
        return LifelongError(
            f"{unfinished!r} is not fully trained; run its training again to go on"
        )
    return LifelongError(f"no keyphrase model is named {name!r}; there are: {', '.join(names)}")
