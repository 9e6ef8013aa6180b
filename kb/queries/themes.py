"""Themes, and how the domains stand within each."""

from dataclasses import dataclass

from sqlalchemy import Connection, func, select

from kb import schema
from kb.database import KnowledgeBase
from kb.figures import as_figures
from kb.queries.words import matching
from lifelong.errors import LifelongError
from lifelong.findings import THEME_WORDS, Finding, finding, ranked


@dataclass(frozen=True)
class _Member:
    domain: str
    topics: list[int]
    """The ids of the domain's topics that are in the theme."""


@dataclass(frozen=True)
class ThemeDomain(Finding, _Member):
    """A domain's part of a theme, counted over the reviews that use the theme's leading words."""


@dataclass(frozen=True)
class Theme:
    id: int
    """Lasting, and never given to another theme."""
    label: str
    words: list[str]
    """Its leading words, best first."""
    reviews: int
    """Reviews that mention it, in all domains."""
    rated: int
    rating: float | None
    domains: list[ThemeDomain]


def themes(kb: KnowledgeBase, *, sort: str = "share") -> list[Theme]:
    """Every theme, the most widely shared first.

    `sort` ranks the domains within each, by share, cost, rating or growth.
    """
    with kb.read() as connection:
        return read_themes(connection, sort)


def theme(kb: KnowledgeBase, id_or_word: int | str, *, sort: str = "share") -> Theme:
    """One theme: that of an id, or the one that takes most of a word's weight over all domains."""
    with kb.read() as connection:
        return read_themes(connection, sort, _find_theme(connection, str(id_or_word)))[0]


def read_themes(connection: Connection, sort: str, only: int | None = None) -> list[Theme]:
    word = schema.theme_word.c
    top = select(word.theme_id, word.word).where(word.rank <= THEME_WORDS).order_by(word.rank)
    named = select(schema.theme.c.id, schema.theme.c.label)
    if only is not None:
        top, named = top.filter_by(theme_id=only), named.filter_by(id=only)
    words: dict[int, list[str]] = {}
    for theme_id, top_word in connection.execute(top):
        words.setdefault(theme_id, []).append(top_word)
    members = _members(connection, only)
    found = []
    for theme_id, label in connection.execute(named):
        own = members[theme_id]
        reviews, rated = sum(d.reviews for d in own), sum(d.rated for d in own)
        rating = sum(d.rated * (d.rating or 0) for d in own) / rated if rated else None
        domains = ranked(sorted(own, key=lambda member: member.domain), sort)
        found.append(Theme(theme_id, label, words[theme_id], reviews, rated, rating, domains))
    return sorted(found, key=lambda theme: (-len(theme.domains), -theme.reviews, theme.id))


def _members(connection: Connection, only: int | None) -> dict[int, list[ThemeDomain]]:
    topic, part = schema.topic.c, schema.theme_figure.c
    live = select(topic.theme_id, topic.domain_id, topic.id).where(topic.model_row.is_not(None))
    parts = select(schema.theme_figure)
    if only is not None:
        live, parts = live.filter_by(theme_id=only), parts.filter_by(theme_id=only)
    topics: dict[tuple[int, int], list[int]] = {}
    for theme_id, domain_id, topic_id in connection.execute(live.order_by(topic.id)):
        topics.setdefault((theme_id, domain_id), []).append(topic_id)
    themes_there = select(func.count()).where(part.domain_id == schema.domain.c.id).label("themes")
    wholes = select(schema.domain.c.name, themes_there, schema.domain_figure).join_from(
        schema.domain, schema.domain_figure
    )
    domains = {
        row.domain_id: (row.name, as_figures(row), row.themes) for row in connection.execute(wholes)
    }
    members: dict[int, list[ThemeDomain]] = {}
    for row in connection.execute(parts):
        name, whole, tests = domains[row.domain_id]
        standing = vars(finding(row.share, as_figures(row), whole, tests))
        member = ThemeDomain(name, topics[row.theme_id, row.domain_id], **standing)
        members.setdefault(row.theme_id, []).append(member)
    return members


def _find_theme(connection: Connection, wanted: str) -> int:
    word, part = schema.theme_word.c, schema.theme_figure.c
    if wanted.isdecimal() and len(wanted) < 10:
        query = select(schema.theme.c.id).filter_by(id=int(wanted))
    else:
        query = (
            select(word.theme_id)
            .where(matching(word.word, wanted), part.theme_id == word.theme_id)
            .group_by(word.theme_id)
            .order_by(func.sum(word.weight * part.share).desc(), word.theme_id)
        )
    theme_id: int | None = connection.scalar(query.limit(1))
    if theme_id is None:
        raise LifelongError(f"no theme has the id or word {wanted!r}; `kb themes` lists them")
    return theme_id
