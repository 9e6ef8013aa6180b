"""Recording a person's knowledge, which outranks what is mined and survives relearning."""

import logging
from collections.abc import Iterator, Sequence
from itertools import combinations

from sqlalchemy import Connection, select

from kb import schema
from kb.database import KnowledgeBase
from kb.domains import find_domain
from kb.queries.links import read_links
from kb.queries.topics import find_topic
from kb.queries.words import spellings
from lifelong.errors import LifelongError
from lifelong.text.settings import TextSettings

MAX_LABEL = 200
MAX_LINKED_WORDS = 50

log = logging.getLogger("lifelong")


def label(kb: KnowledgeBase, domain: str, topic: int | str, text: str) -> None:
    """Name a topic. An empty text brings back its automatic label."""
    if len(text) > MAX_LABEL:
        raise LifelongError(f"a label has at most {MAX_LABEL} characters")
    with kb.write() as connection:
        stored, topic_id = find_topic(connection, domain, topic)
        row = schema.topic.update().filter_by(domain_id=stored.id, id=topic_id)
        connection.execute(row.values(curated_label=" ".join(text.split()) or None))


def link(kb: KnowledgeBase, kind: str, *words: str, domain: str | None = None) -> list[str]:
    """Record that the words `must` share a topic, or that any two of them `cannot`.

    The link holds in every domain, or only in the one given, from its next run. It replaces what
    a person said of those words before. Returns the words as the domains' text has them.
    """
    if kind not in ("must", "cannot"):
        raise LifelongError(f"a link is must or cannot, not {kind!r}")
    with kb.write() as connection:
        scope = None if domain is None else find_domain(connection, domain).id
        known = _as_stored(connection, words, scope)
        for word_a, word_b in combinations(sorted(known), 2):
            _erase(connection, scope, word_a=word_a, word_b=word_b)
            _record(connection, scope, kind, word_a, word_b, accepted=True)
    return known


def unlink(kb: KnowledgeBase, *words: str, domain: str | None = None) -> list[str]:
    """Take back a person's links between the words, and strike out the mined ones for good.

    Returns the words as the domains' text has them.
    """
    with kb.write() as connection:
        scope = None if domain is None else find_domain(connection, domain).id
        known = _as_stored(connection, words, scope)
        found = _joining(connection, scope, known)
        if not found:
            raise LifelongError(f"no link in use joins {' and '.join(map(repr, known))}")
        for kind, word_a, word_b in found:
            _erase(connection, scope, kind=kind, word_a=word_a, word_b=word_b)
        for kind, word_a, word_b in sorted(found & _joining(connection, scope, known)):
            _record(connection, scope, kind, word_a, word_b, accepted=False)
    return known


def _joining(connection: Connection, scope: int | None, words: list[str]) -> set[tuple[str, ...]]:
    in_use = read_links(connection, scope, words=words)
    return {(each.kind, *each.words) for each in in_use if set(each.words) <= set(words)}


def _erase(connection: Connection, scope: int | None, **columns: str) -> None:
    rows = schema.curated_link.delete().filter_by(**columns)
    connection.execute(rows if scope is None else rows.filter_by(domain_id=scope))


def _record(
    connection: Connection, scope: int | None, kind: str, word_a: str, word_b: str, accepted: bool
) -> None:
    row = {"kind": kind, "word_a": word_a, "word_b": word_b, "accepted": accepted}
    connection.execute(schema.curated_link.insert().values(domain_id=scope, **row))


def _as_stored(connection: Connection, words: Sequence[str], scope: int | None) -> list[str]:
    if len(words) > MAX_LINKED_WORDS:
        raise LifelongError(f"a link joins at most {MAX_LINKED_WORDS} words")
    query = select(schema.model.c.vocabulary, schema.domain.c.text_settings).join(schema.domain)
    rows = connection.execute(query if scope is None else query.filter_by(id=scope)).all()
    vocabulary = set().union(*(row.vocabulary for row in rows))
    settings = list(dict.fromkeys(TextSettings(**row.text_settings) for row in rows))
    stored = []
    for word in filter(str.strip, words):
        form = next((form for form in _forms(word, settings) if form in vocabulary), None)
        if form is None:
            log.warning("%r is in no topic's vocabulary yet, so it has no effect for now.", word)
        stored.append(form or spellings(word)[-1])
    if len(set(stored)) < 2:
        raise LifelongError("a link needs two different words")
    return list(dict.fromkeys(stored))


def _forms(word: str, settings: list[TextSettings]) -> Iterator[str]:
    """As typed, then as each domain would tokenise it: Batteries is battery, and 電池 is 电池."""
    yield from spellings(word)
    from lifelong.text.tokenise import tokenise

    for each in settings:
        corpus = tokenise([word], each)
        if len(corpus.words) == 1:
            yield corpus.vocabulary[0]
