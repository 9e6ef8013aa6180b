"""What turns stored topics into answers: mentions, labels, themes and figures."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import compress, count

from sqlalchemy import Connection

from kb import figures, labels, themes
from kb.journal import Change
from lifelong.corpus import Corpus
from lifelong.description import Description
from lifelong.findings import beyond_chance, rating_shift, share_shift
from lifelong.labels import label
from lifelong.mentions import reviews_using
from lifelong.themes import centre, choose_theme, leading_words, theme_label


@dataclass(frozen=True, eq=False)
class Learned:
    """A domain whose run has just been stored."""

    domain_id: int
    run_id: int
    corpus: Corpus
    """Pruned, as the learner saw it."""
    description: Description
    topic_ids: Sequence[int]
    """The lasting id of each row of the topics."""
    earlier_topic_ids: Sequence[int]

    @property
    def new_topic_ids(self) -> set[int]:
        return set(self.topic_ids) - set(self.earlier_topic_ids)

    @property
    def retired_topic_ids(self) -> list[int]:
        return sorted(set(self.earlier_topic_ids) - set(self.topic_ids))


def describe_wave(connection: Connection, learned: Sequence[Learned]) -> None:
    """Describe the domains of a wave, whose reviews and topics are in this transaction."""
    placed = [_place_in_themes(connection, domain) for domain in learned]
    for domain, theme_ids in zip(learned, placed, strict=True):  # now that the themes have settled
        _count(connection, domain, theme_ids)
        _label_new_topics(connection, domain)


def shifts(connection: Connection, domain_id: int, known_reviews: int) -> list[Change]:
    """Where a domain's new reviews differ from its first `known_reviews` by more than chance.

    A share here is the share of reviews that mention the topic.
    """
    _, stored = figures.load_figures(connection, domain_id)
    added, among_added = figures.count_figures(connection, domain_id, start=known_reviews)
    tests, changes = 2 * len(stored), []
    for topic_id, new in sorted(among_added.items()):
        earlier = stored[topic_id].reviews - new.reviews
        if beyond_chance(share_shift(earlier, known_reviews, new.reviews, added.reviews), tests):
            shares = earlier / known_reviews, new.reviews / added.reviews
            changes.append(Change("share", topic_id, *shares, added.reviews))
        before = stored[topic_id].ratings.without(new.ratings)
        if beyond_chance(rating_shift(before, new.ratings), tests):
            changes.append(Change("rating", topic_id, before.mean, new.rating, new.rated))
    return changes


def tidy_themes(connection: Connection) -> None:
    """Take what a forgotten domain gave out of every theme."""
    _refresh_themes(connection, themes.theme_ids(connection))


def _count(connection: Connection, domain: Learned, theme_ids: Sequence[int]) -> None:
    mentions = dict(zip(domain.topic_ids, domain.description.mentions, strict=True))
    words = [leading_words(themes.load_profile(connection, theme_id)) for theme_id in theme_ids]
    users = zip(theme_ids, reviews_using(domain.corpus, words), strict=True)
    figures.store_mentions(connection, domain.domain_id, mentions)
    figures.store_figures(
        connection,
        domain.domain_id,
        {topic_id: own.reviews.data for topic_id, own in mentions.items()},
        {theme_id: compress(count(), using.data) for theme_id, using in users},
    )


def _label_new_topics(connection: Connection, domain: Learned) -> None:
    for topic_id, own in zip(domain.topic_ids, domain.description.phrases, strict=True):
        if topic_id in domain.new_topic_ids:
            positions = {position for phrase in own for position in phrase.reviews}
            texts = labels.texts_at(connection, domain.domain_id, positions)
            labels.store_label(connection, domain.domain_id, topic_id, label(own, texts))


def _place_in_themes(connection: Connection, domain: Learned) -> list[int]:
    """Returns the themes that the domain is now in."""
    own = domain.description.profiles
    candidates = themes.themes_holding(connection, set().union(*own))
    before = themes.themes_of_topics(connection, domain.domain_id)
    placed = set()
    for topic_id, profile in sorted(zip(domain.topic_ids, own, strict=True)):
        chosen = choose_theme(profile, candidates, before[topic_id])
        placed.add(themes.place_topic(connection, domain.domain_id, topic_id, profile, chosen))
    _refresh_themes(
        connection, placed.union(themes.last_counted_themes(connection, domain.domain_id))
    )
    return sorted(placed)


def _refresh_themes(connection: Connection, theme_ids: Iterable[int]) -> None:
    for theme_id in theme_ids:
        if founders := themes.founders(connection, theme_id):
            words = centre(founders)
            themes.store_theme(connection, theme_id, theme_label(words), words)
        else:
            themes.delete_theme(connection, theme_id)
