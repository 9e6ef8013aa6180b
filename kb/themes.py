"""Storing themes, and reading the words that decide which theme a topic is in."""

from collections.abc import Collection

from sqlalchemy import Connection, select

from kb import schema
from kb.rows import insert_rows
from lifelong.themes import FOUNDERS, Profile

_topic, _theme_word = schema.topic.c, schema.theme_word.c


def themes_of_topics(connection: Connection, domain_id: int) -> dict[int, int | None]:
    """Topic id -> its theme; none for a new or retired topic."""
    query = select(_topic.id, _topic.theme_id).filter_by(domain_id=domain_id)
    return dict(connection.execute(query).all())


def last_counted_themes(connection: Connection, domain_id: int) -> list[int]:
    """Those that the domain was in after its previous run, whose topics may have retired since."""
    query = select(schema.theme_figure.c.theme_id).filter_by(domain_id=domain_id)
    return list(connection.scalars(query))


def theme_ids(connection: Connection) -> list[int]:
    return list(connection.scalars(select(schema.theme.c.id)))


def themes_holding(connection: Connection, words: Collection[str]) -> dict[int, Profile]:
    """The part of each theme's profile that lies in these words."""
    query = select(_theme_word.theme_id, _theme_word.word, _theme_word.weight)
    profiles: dict[int, Profile] = {}
    for theme_id, word, weight in connection.execute(query.where(_theme_word.word.in_(words))):
        profiles.setdefault(theme_id, {})[word] = weight
    return profiles


def load_profile(connection: Connection, theme_id: int) -> Profile:
    query = select(_theme_word.word, _theme_word.weight).filter_by(theme_id=theme_id)
    return dict(connection.execute(query.order_by(_theme_word.rank)).all())


def founders(connection: Connection, theme_id: int) -> list[Profile]:
    """The profiles of the theme's oldest topics."""
    query = select(_topic.profile).filter_by(theme_id=theme_id)
    return list(connection.scalars(query.order_by(_topic.domain_id, _topic.id).limit(FOUNDERS)))


def place_topic(
    connection: Connection, domain_id: int, topic_id: int, profile: Profile, theme_id: int | None
) -> int:
    """Put a topic in a theme, or with None in a new one. Returns the theme's id."""
    if theme_id is None:
        created = schema.theme.insert().values(label="").returning(schema.theme.c.id)
        theme_id = connection.execute(created).scalar_one()
    move = schema.topic.update().filter_by(domain_id=domain_id, id=topic_id)
    connection.execute(move.values(theme_id=theme_id, profile=profile))
    return theme_id


def store_theme(connection: Connection, theme_id: int, label: str, profile: Profile) -> None:
    connection.execute(schema.theme.update().filter_by(id=theme_id).values(label=label))
    connection.execute(schema.theme_word.delete().filter_by(theme_id=theme_id))
    rows = ((theme_id, rank, *entry) for rank, entry in enumerate(profile.items(), 1))
    insert_rows(connection, schema.theme_word, rows)


def delete_theme(connection: Connection, theme_id: int) -> None:
    connection.execute(schema.theme.delete().filter_by(id=theme_id))
