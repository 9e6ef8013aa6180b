"""Must-links and cannot-links, mined and curated."""

from collections import defaultdict
from dataclasses import dataclass

from sqlalchemy import Connection, Text, cast, func, or_, select

from kb import schema
from kb.database import KnowledgeBase
from kb.domains import find_domain
from kb.queries.words import spellings

_Key = tuple[str, str, str]
"""A link's kind and its two words."""
_link, _support, _curated = schema.link.c, schema.link_support.c, schema.curated_link.c


@dataclass(frozen=True)
class WordLink:
    kind: str
    """`must` or `cannot`."""
    words: list[str]
    support: int
    """How many prior domains back it."""
    supporters: list[str]
    """Their names."""
    domains: list[str]
    """The domains that it was mined for, or that a person confined it to."""
    curated: bool
    """Whether a person recorded it."""


def links(
    kb: KnowledgeBase,
    *,
    word: str | None = None,
    domain: str | None = None,
    kind: str | None = None,
    rejected: bool = False,
) -> list[WordLink]:
    """The links in use: a person's first, then the best supported.

    With `rejected`, those that a domain's own text contradicted or a person struck out.
    """
    with kb.read() as connection:
        domain_id = find_domain(connection, domain).id if domain is not None else None
        words = None if word is None else spellings(word)
        found = read_links(connection, domain_id, words=words, accepted=not rejected)
    return [link for link in found if kind in (None, link.kind)]


def read_links(
    connection: Connection,
    domain_id: int | None,
    *,
    words: list[str] | None = None,
    topic_id: int | None = None,
    accepted: bool = True,
) -> list[WordLink]:
    """Those of a domain, or of all. Given a topic, `words` narrows only a person's links."""
    # Supporters come as one text for each link, which is several times quicker than a row each.
    backers = select(func.aggregate_strings(cast(_support.prior_id, Text), " ")).where(
        _support.domain_id == _link.domain_id, _support.link_id == _link.id
    )
    mined = select(
        _link.kind, _link.word_a, _link.word_b, _link.domain_id, backers.scalar_subquery()
    )
    mined = mined.where(_link.accepted == accepted)
    curated = select(*_curated["kind", "word_a", "word_b", "domain_id", "accepted"])
    if domain_id is not None:
        mined = mined.where(_link.domain_id == domain_id)
        curated = curated.where(or_(_curated.domain_id == domain_id, _curated.domain_id.is_(None)))
    if topic_id is not None:
        mined = mined.where(_link.topic_id == topic_id)
    elif words is not None:
        mined = mined.where(_link.word_a.in_(words) | _link.word_b.in_(words))

    domains = connection.execute(select(schema.domain.c.id, schema.domain.c.name))
    names = {str(number): name for number, name in domains}
    users: defaultdict[_Key, set[str]] = defaultdict(set)
    supporters: defaultdict[_Key, set[str]] = defaultdict(set)
    personal: set[_Key] = set()
    overruled: set[tuple[_Key, int | None]] = set()
    recorded = connection.execute(curated).all()
    confined = {(a, b) for _, a, b, scope, _ in recorded if domain_id and scope == domain_id}
    for kind, a, b, scope, kept in recorded:
        if scope is None and (a, b) in confined:
            continue
        if accepted:
            opposite = "cannot" if kind == "must" else "must"
            overruled.add(((opposite if kept else kind, a, b), scope))
        if kept == accepted and (words is None or a in words or b in words):
            personal.add((kind, a, b))
            users[kind, a, b].update([names[str(scope)]] if scope else [])
    for kind, a, b, user, priors in connection.execute(mined).all():
        key = (kind, a, b)
        if not overruled or overruled.isdisjoint([(key, None), (key, user)]):
            users[key].add(names[str(user)])
            supporters[key].update(map(names.__getitem__, (priors or "").split()))

    found = [
        WordLink(
            key[0],
            list(key[1:]),
            len(supporters[key]),
            sorted(supporters[key]),
            sorted(used_in),
            key in personal,
        )
        for key, used_in in users.items()
    ]
    return sorted(found, key=lambda link: (not link.curated, -link.support, link.words, link.kind))
