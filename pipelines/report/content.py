"""What the report says, read from one snapshot of the knowledge base."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from sqlalchemy import Connection

from kb.domains import find_domain, stored_domains
from kb.queries.domains import Domain, NearDomain, read_domains, read_near
from kb.queries.reviews import TopicReview, read_reviews, reviews_by_day
from kb.queries.tags import Tag, commonest_tags
from kb.queries.themes import Theme, read_themes
from kb.queries.topics import Topic, read_topics
from kb.queries.why import Why, read_why
from lifelong.findings import leader
from lifelong.timeline import Timeline, timeline

EXAMPLES = 3
HEADLINES = 6
TAGS = 15
HEAT_MAP_THEMES = 12


@dataclass(frozen=True)
class TopicCard:
    topic: Topic
    why: Why
    examples: list[TopicReview]


@dataclass(frozen=True)
class DomainPage:
    anchor: str
    domain: Domain
    near: list[NearDomain]
    cards: list[TopicCard]
    timeline: Timeline | None
    tags: list[Tag]

    @property
    def topics(self) -> list[Topic]:
        return [card.topic for card in self.cards]

    @property
    def dearest(self) -> Topic | None:
        return leader((topic for topic in self.topics if topic.verdict == "worse"), "cost")

    @property
    def rising(self) -> Topic | None:
        return leader((topic for topic in self.topics if topic.trend == "rising"), "growth")


def domain_pages(connection: Connection, names: Sequence[str]) -> dict[str, DomainPage]:
    """The named domains, or all, in name order."""
    named = {name: find_domain(connection, name) for name in names}
    stored = {domain.name: domain for domain in named.values()} or stored_domains(connection)
    return {
        domain.name: _page(connection, stored[domain.name].id, domain)
        for domain in read_domains(connection)
        if domain.name in stored
    }


def heat_map_themes(connection: Connection, pages: dict[str, DomainPage]) -> list[Theme]:
    """The themes that most of these domains share."""
    themes = [
        replace(theme, domains=shown)
        for theme in read_themes(connection, "share")
        if (shown := [each for each in theme.domains if each.domain in pages])
    ]
    themes.sort(key=lambda theme: (-len(theme.domains), -sum(d.share for d in theme.domains)))
    shared = [theme for theme in themes if len(theme.domains) > 1]
    return (shared or themes)[:HEAT_MAP_THEMES]


def headlines(pages: dict[str, DomainPage]) -> dict[str, list[tuple[DomainPage, Topic]]]:
    """Each domain's dearest and fastest-rising topic, the most striking first."""
    dearest = [(page, topic) for page in pages.values() if (topic := page.dearest)]
    rising = [(page, topic) for page in pages.values() if (topic := page.rising)]
    return {
        by: sorted(found, key=lambda pair: -(pair[1].standing(by) or 0))[:HEADLINES]
        for by, found in (("cost", dearest), ("growth", rising))
    }


def _page(connection: Connection, domain_id: int, domain: Domain) -> DomainPage:
    cards = [
        TopicCard(
            topic,
            read_why(connection, domain_id, domain.name, topic),
            _examples(read_reviews(connection, domain_id, topic.id, 10 * EXAMPLES)),
        )
        for topic in read_topics(connection, domain_id)
    ]
    return DomainPage(
        f"d{domain_id}",
        domain,
        read_near(connection, domain_id),
        cards,
        timeline(*reviews_by_day(connection, domain_id)),
        commonest_tags(connection, domain_id, TAGS),
    )


def _examples(typical: list[TopicReview]) -> list[TopicReview]:
    """Pass over the copies and near copies that buyers paste."""
    chosen: list[TopicReview] = []
    for review in typical:
        if not any(review.text[:12] in earlier.text for earlier in chosen):
            chosen.append(review)
    return chosen[:EXAMPLES]
