"""A domain's topics, with what their reviews show."""

from dataclasses import dataclass
from datetime import date, datetime, time

from sqlalchemy import Connection, select

from kb import figures, schema
from kb.database import KnowledgeBase
from kb.domains import StoredDomain, find_domain
from kb.labels import shown_label
from lifelong.errors import LifelongError
from lifelong.findings import Finding, finding, ranked

SHOWN_WORDS = 15


@dataclass(frozen=True)
class _Subject:
    id: int
    """Lasting, and the same in every command, export and report."""
    label: str
    words: list[str]
    """Best first."""
    weights: list[float]
    """Each word's probability in the topic."""
    theme: int
    """The id of its theme."""


@dataclass(frozen=True)
class Topic(Finding, _Subject):
    """A topic, and how the reviews that mention it stand against their domain."""


def topics(
    kb: KnowledgeBase,
    domain: str,
    *,
    sort: str = "id",
    since: date | None = None,
    words: int = SHOWN_WORDS,
) -> list[Topic]:
    """A domain's topics, each with up to 30 `words`.

    `sort` is id, share, cost (dearest first), rating (worst first) or growth (fastest first).
    Trends compare the reviews from `since`, by default the last 90 days, with the earlier ones.
    """
    with kb.read() as connection:
        found = read_topics(connection, find_domain(connection, domain).id, since, words)
    return found if sort == "id" else ranked(found, sort)


def read_topics(
    connection: Connection, domain_id: int, since: date | None = None, words: int = SHOWN_WORDS
) -> list[Topic]:
    whole, parts = (
        figures.count_figures(connection, domain_id, datetime.combine(since, time.min))
        if since
        else figures.load_figures(connection, domain_id)
    )
    word, topic = schema.topic_word.c, schema.topic.c
    top = select(word.topic_id, word.word, word.weight).filter_by(domain_id=domain_id)
    weights: dict[int, dict[str, float]] = {}
    for row in connection.execute(top.where(word.rank <= max(words, 1)).order_by(word.rank)):
        weights.setdefault(row.topic_id, {})[row.word] = row.weight
    live = select(topic.id, shown_label, topic.share, topic.theme_id).where(
        topic.domain_id == domain_id, topic.model_row.is_not(None)
    )
    return [
        Topic(
            topic_id,
            label,
            list(weights[topic_id]),
            list(weights[topic_id].values()),
            theme_id,
            **vars(finding(share, parts[topic_id], whole, len(parts))),
        )
        for topic_id, label, share, theme_id in connection.execute(live.order_by(topic.id))
    ]


def find_topic(connection: Connection, domain: str, topic: int | str) -> tuple[StoredDomain, int]:
    """A current topic by its id or whole label, or a refusal that says which there are."""
    stored, columns = find_domain(connection, domain), schema.topic.c
    query = select(columns.id, shown_label, columns.model_row).filter_by(domain_id=stored.id)
    rows = connection.execute(query.order_by(columns.id)).all()
    labels = {topic_id: label for topic_id, label, row in rows if row is not None}
    by_id = [topic_id for topic_id, _, _ in rows if str(topic_id) == str(topic)]
    named = by_id or [topic_id for topic_id, label in labels.items() if label == topic]
    if len(named) == 1 and named[0] in labels:
        return stored, named[0]
    problem = (
        "several topics labelled" if len(named) > 1 else "retired topic" if named else "no topic"
    )
    ids = ", ".join(map(str, labels))
    raise LifelongError(f"{domain!r} has {problem} {topic}; its topics are {ids}")
