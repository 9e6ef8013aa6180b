"""A run's topics, links and matches as rows, under ids that last."""

from collections.abc import Iterable, Mapping, Sequence

from sqlalchemy import Connection, bindparam, func, select

from kb import schema
from kb.models import store_topics, topic_ids
from kb.rows import insert_rows
from lifelong.knowledge.records import Link
from lifelong.learners.task import Result

TOP_WORDS = 30
_LABEL_WORDS = 3


def store_result(
    connection: Connection, domain_id: int, run_id: int, result: Result, shares: Sequence[float]
) -> tuple[list[int], list[int]]:
    """Replace a domain's topics. Returns each row's id, and the ids of the topics before."""
    table, topics = schema.topic, result.topics
    before = topic_ids(connection, domain_id)
    last = connection.scalar(select(func.max(table.c.id)).filter_by(domain_id=domain_id)) or 0
    ids = {row: before[old] for row, old in result.continues.items()}
    # Numbered by share, so that a new domain's first topic is its largest.
    new = sorted(set(range(len(topics))) - ids.keys(), key=lambda row: (-shares[row], row))
    ids |= {row: number for number, row in enumerate(new, last + 1)}

    top = topics.top_ids(TOP_WORDS).tolist()
    words = [[topics.vocabulary[w] for w in row] for row in top]
    for row in new:
        label = " ".join(words[row][:_LABEL_WORDS])
        about = {"id": ids[row], "label": label, "share": 0, "first_run_id": run_id}
        connection.execute(table.insert(), {"domain_id": domain_id, **about})
    update = table.update().filter_by(domain_id=domain_id, id=bindparam("topic"))
    connection.execute(
        update, [{"topic": ids[row], "model_row": row, "share": shares[row]} for row in ids]
    )
    if retired := set(before) - set(ids.values()):
        retire = update.values(model_row=None, share=0, theme_id=None, retired_run_id=run_id)
        connection.execute(retire, [{"topic": number} for number in retired])

    # A retired topic keeps its last words, which its history is read by.
    current = schema.topic_word.c.topic_id.in_(list(ids.values()))
    connection.execute(schema.topic_word.delete().filter_by(domain_id=domain_id).where(current))
    ranked = (
        (domain_id, ids[row], rank + 1, word, float(topics.topic_word[row, top[row][rank]]))
        for row in ids
        for rank, word in enumerate(words[row])
    )
    insert_rows(connection, schema.topic_word, ranked)
    store_topics(connection, domain_id, run_id, topics)
    return [ids[row] for row in range(len(topics))], before


def store_links(
    connection: Connection,
    domain_id: int,
    links: Sequence[Link],
    ids: Sequence[int],
    domain_ids: Mapping[str, int],
) -> None:
    """Replace a domain's mined links. `ids` gives each topic row's id."""
    for table in (schema.link_support, schema.link):
        connection.execute(table.delete().filter_by(domain_id=domain_id))
    topic_id = dict[int | None, int](enumerate(ids))
    rows = (
        (domain_id, number, link.kind, *link.words, topic_id.get(link.topic), link.accepted)
        for number, link in enumerate(links)
    )
    insert_rows(connection, schema.link, rows)
    support = (
        (domain_id, number, domain_ids[name])
        for number, link in enumerate(links)
        for name in set(link.support)
    )
    insert_rows(connection, schema.link_support, support)


def store_matches(
    connection: Connection, domain_id: int, matches: Iterable[tuple[int, int, int, float]]
) -> None:
    """Replace a domain's matches: (topic id, prior domain's id, its topic's id, distance)."""
    connection.execute(schema.topic_match.delete().filter_by(domain_id=domain_id))
    nearest = {match[:3]: match[3] for match in sorted(matches, reverse=True)}
    insert_rows(connection, schema.topic_match, ((domain_id, *m, d) for m, d in nearest.items()))


def curated_links(connection: Connection, domain_id: int | None) -> tuple[Link, ...]:
    """A person's links in a domain, where its own outrank general ones of the same words."""
    table = schema.curated_link
    query = select(table).where(table.c.domain_id.is_(None) | (table.c.domain_id == domain_id))
    rows = connection.execute(query).all()
    own = {(row.word_a, row.word_b) for row in rows if row.domain_id is not None}
    links = (
        Link(row.kind, (row.word_a, row.word_b), accepted=row.accepted)
        for row in rows
        if row.domain_id is not None or (row.word_a, row.word_b) not in own
    )
    return tuple(sorted(links, key=lambda link: (link.words, link.kind)))
